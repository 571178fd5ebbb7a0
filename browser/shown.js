// Writes what a visitor sees as HTML: open shadow trees in place, and nothing that is hidden.
(() => {
  const unseen = /^(script|style|noscript|template|iframe|object|canvas|video|audio|textarea|select|noembed|noframes|xmp|plaintext)$/;
  const empty = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const kept = /^(id|class|role|href|alt|lang|open|type|name|content|rel|property|colspan|itemprop|itemscope|itemtype|aria-(label|hidden|modal))$/;
  const escape = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  // A form's fields shadow its properties by their names.
  const getter = (type, name) => { const get = Object.getOwnPropertyDescriptor(type.prototype, name).get; return node => get.call(node); };
  const childrenOf = getter(Node, "childNodes"), attributesOf = getter(Element, "attributes");
  const nameOf = getter(Element, "localName"), shadowOf = getter(Element, "shadowRoot");
  // A dialog or a consent notice lies over the page, and can have more words than it.
  const isOverlay = (node, name, style) => {
    const isDialog = name == "dialog" || /dialog$/.test(node.role);
    const isNotice = style.position == "fixed" && /cookie|consent|gdpr/i.test(node.id + node.className + node.textContent);
    return (isDialog || isNotice) && !Element.prototype.querySelector.call(node, isDialog ? "main" : "main, h1");
  };

  const parts = [];
  let room = 2e6, cut = false;
  const write = text => {
    if (text.length > room) cut = true;
    parts.push(text.slice(0, room));
    room = Math.max(0, room - text.length);
  };
  const walk = (node, depth, visible) => {
    if (node instanceof Text) return visible && write(escape(node.data.slice(0, room + 1)));
    if (!(node instanceof Element)) return;
    if (depth > 400 || room == 0) return (cut = true);
    const name = nameOf(node), style = getComputedStyle(node);
    const isMetadata = name == "head" || name == "title" || name == "meta";
    if (unseen.test(name) || (style.display == "none" && !isMetadata) || isOverlay(node, name, style)) return;
    write("<" + name);
    for (const { name, value } of attributesOf(node)) {
      if (kept.test(name)) write(` ${name}="${escape(value.slice(0, 500))}"`);
    }
    write(">");
    if (empty.test(name)) return;
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : childrenOf(shadowOf(node) ?? node)) walk(child, depth + 1, style.visibility == "visible");
    write("</" + name + ">");
  };

  write("<!doctype html>");
  walk(document.documentElement, 0, true);
  for (const script of document.querySelectorAll('script[type^="application/ld+json" i]')) {
    write('<script type="application/ld+json">' + script.textContent.slice(0, room + 1).replaceAll("</", "<\\/") + "</script>");
  }
  return JSON.stringify({ url: location.href.slice(0, 8000), html: parts.join(""), cut });
})()
