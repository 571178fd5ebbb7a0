<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://shop.example/</loc><lastmod>2026-09-01T00:00:00Z</lastmod></url>
  <url><loc>https://shop.example/about</loc><lastmod>2026-09-01T00:00:00Z</lastmod></url>
  <url><loc>https://shop.example/products/</loc><lastmod>2026-09-01T00:00:00Z</lastmod></url>
  <url><loc>https://shop.example/products/stool/</loc><lastmod>2026-09-20T00:00:00Z</lastmod></url>
  <url><loc>https://shop.example/products/table/</loc><lastmod>2026-09-01T00:00:00Z</lastmod></url>
</urlset>
