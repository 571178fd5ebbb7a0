// Package legibility scores how well a page declares, in a form that machines
// read, who is behind it, whom it serves and when. It holds the twelve criteria of
// the MLI method that mxforgood.tech publishes, as the checks MLI-I1
// to MLI-C3. An audit runs them by default, and they never change its score.
//
// The method names the criteria and their signals. The rubric and the names of
// the pillars are ours, and we are independent of its publisher. A criterion scores
//
//	1 + 4 × signals met ÷ signals that apply
//
// rounded half up. 5 is a pass, 2 to 4 a warning and 1 a failure; a skipped
// criterion is na. [Summarize] gives the scores, every signal's measured value,
// the means of the four pillars, and what to mend first.
//
// The checks judge the page at the audited URL, which need not be the site's front
// page. In an audit of more pages, MLI-S2 judges each. Only MLI-R1 reads anything else:
// robots.txt, the sitemaps, llms.txt and the start of llms-full.txt.
package legibility
