package render

// An ability is something that an agent does on a site. It cannot if a check that it needs
// fails or any is critical, and can in part if another has a fault.
type ability struct {
	name, fine   string
	needs, helps []string
}

var abilities = []ability{
	{
		"Get into your site", "Assistants and their search tools are let in.",
		[]string{"DSC-01", "DSC-10"}, []string{"DSC-04", "SIT-01", "DSC-03"},
	},
	{
		"Read your pages", "The text is there as soon as a page arrives.",
		[]string{"DSC-02", "VIS-01"}, []string{"SIT-07", "SIT-04"},
	},
	{
		"Find and cite your pages", "Your pages are listed, and may appear in answers.",
		[]string{"DSC-07"}, []string{"DSC-06", "SIT-02", "SIT-05", "SIT-06", "SIT-03", "DSC-08", "DSC-09"},
	},
	{
		"Be sure who you are", "The site states its owner in a form that they trust.",
		[]string{"SEM-02", "TRU-03"}, []string{"TRU-01", "ENT-01", "ENT-03"},
	},
	{
		"Match your offer to a request", "What you offer is described in a form that they can search.",
		[]string{"SEM-03"}, []string{"SEM-01", "ENT-05"},
	},
	{
		"Quote your prices correctly", "Prices are stated, and agree with what visitors see.",
		[]string{"FCT-02", "FCT-03", "TRU-02"}, []string{"FCT-01"},
	},
	{
		"Pass on how to reach you", "Your contact details are marked as yours.",
		[]string{"ENT-02"}, nil,
	},
	{
		"Buy, book or get in touch", "There is a clear first step, and nothing bars it.",
		[]string{"ACT-01", "ACT-03"}, []string{"TRU-04", "ACT-02", "TRU-05"},
	},
}

// innerPagesMaySupply has the checks that look on the given page for what a shop often keeps
// on its product pages.
var innerPagesMaySupply = []string{"SEM-03", "FCT-01", "FCT-02", "ACT-01"}

const agreePrices = "Give agents the same prices as visitors"

// plainWords say, for an owner, what to ask for and what is wrong. The problem must be true
// of a warning as well as of a failure. A check that is not here is shown by its own words.
var plainWords = map[string]struct{ do, problem string }{
	"DSC-01": {"Make the site load over a secure connection", "The site does not load as it should over a secure connection."},
	"DSC-02": {"Send the text with the page", "Little text arrives with the page, and most agents do not wait for more."},
	"DSC-03": {"Publish clear rules for automated visitors", "The file of rules for automated visitors is missing or unclear."},
	"DSC-04": {"Let AI assistants in", "The site's own rules turn away one or more AI assistants."},
	"DSC-05": {"Decide whether Google's Gemini may use the site", "The site's rules keep Gemini from using your pages."},
	"DSC-06": {"Publish a list of your pages", "There is no sound list of your pages for agents to go by."},
	"DSC-07": {"Let your pages appear in search", "A page asks to be left out of search results."},
	"DSC-08": {"Give each page one official address", "A page does not clearly name its official address."},
	"DSC-09": {"Give each page a title and a summary", "A page lacks a good title or summary."},
	"DSC-10": {"Stop the firewall from blocking AI assistants", "A firewall treats one or more AI assistants worse than a person."},
	"SEM-01": {"State your facts in a form that agents read", "The site's machine-readable facts are missing or broken."},
	"SEM-02": {"Tell agents who is behind the site", "Your organisation is not fully described in a form that agents read."},
	"SEM-03": {"Tell agents what you offer", "Your products or services are not described in a form that agents read."},
	"SEM-04": {"Tell agents what the site is called", "The site's own name is not stated in a form that agents read."},
	"ENT-01": {"Use one name everywhere", "Agents and visitors are given different names for you."},
	"ENT-02": {"Mark your contact details as yours", "No phone number or email address is marked as yours."},
	"ENT-03": {"Point to your official profiles", "Too few of your profiles on other sites are marked as yours."},
	"ENT-04": {"Point to your logo", "No image is marked as your logo."},
	"ENT-05": {"Say where you are, or where you serve", "Your address or service area is not stated in a form that agents read."},
	"FCT-01": {"State your prices in a form that agents read", "Prices are not given in a form that agents can compare."},
	"FCT-02": {"Show your prices on the page", "Agents find no clear price in the page."},
	"FCT-03": {agreePrices, "A price that agents are given is not the one that visitors see."},
	"FCT-04": {"Link to your terms and policies", "The page links to few of your policies, or none."},
	"FRS-01": {"Show that the site is kept up to date", "The site gives no recent date for its pages."},
	"AGI-01": {"Offer a plain-text copy of your pages", "Agents must pick your words out of the page's layout."},
	"AGI-02": {"Point agents to your interface for programs", "No interface for programs is described where agents look for one."},
	"AGI-03": {"Publish a short guide to the site for AI", "There is no sound guide to the site for AI assistants."},
	"AGI-04": {"Announce any service that you run for agents", "No service for agents is announced."},
	"ACT-01": {"Make the main action easy to find", "Agents find no clear way to buy, book or get in touch."},
	"ACT-02": {"Label the fields of your forms", "A form has a field with no label, so agents must guess what goes in it."},
	"ACT-03": {"Move the “I am not a robot” test to a later step", "An “I am not a robot” test may stop agents at the first step."},
	"TRU-01": {"Replace the placeholders that agents are shown", "Agents are given placeholders or empty details as if they were facts."},
	"TRU-02": {agreePrices, "Agents are given a price that visitors are not offered."},
	"TRU-03": {"Describe yourself, and not only others", "The details that agents take for yours are someone else's."},
	"TRU-04": {"Give agents a way to do business with you", "Agents can search or sign in, but find no way to buy, book or apply."},
	"TRU-05": {"Mend the addresses that agents are given", "An address that the site gives to agents leads nowhere."},
	"SIT-01": {"Open your listed pages to AI assistants", "The site's own rules close some of its pages to AI assistants."},
	"SIT-02": {"Tidy the list of your pages", "The list of your pages names some that are gone, hidden or moved."},
	"SIT-03": {"Bring your guide for AI up to date", "The guide for AI assistants has dead links, or leaves out parts of the site."},
	"SIT-04": {"Keep the plain-text copies true to the pages", "Some plain-text copies are missing, or differ from their pages."},
	"SIT-05": {"Let each page be told from the others", "Different pages claim one address or one title."},
	"SIT-06": {"Mend the broken links", "Some links within the site lead nowhere."},
	"SIT-07": {"Shorten the longest pages", "Some pages are too long for an agent to take in."},
	"VIS-01": {"Send the text with the page", "Part of what visitors see is added later, and most agents never get it."},
	"VIS-02": {"Lighten the page for agents", "Little of what an agent must read is your text."},
}

// plainWhy stands in for those reasons of the checks that only an engineer would follow.
var plainWhy = map[string]string{
	"DSC-07": "Assistants answer from search results, so a page that is left out is never cited.",
	"DSC-08": "That address is the one that assistants list and link to.",
	"SEM-01": "Without it, an agent must guess your facts from the prose, and may guess wrong.",
	"SEM-04": "An agent that is sure of your name can credit you by it.",
	"ENT-01": "With one name everywhere, an agent can be sure that it has the right organisation.",
	"FCT-02": "An agent that finds no price quotes someone else's figure, or leaves you out.",
	"AGI-01": "A plain copy is far shorter, so an agent reads more of it, and makes fewer mistakes.",
	"AGI-02": "An agent can use your service only once it has found out how.",
	"SIT-05": "Search keeps only one of such pages, so assistants never find the others.",
}
