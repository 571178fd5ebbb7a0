package csvsafe

import "testing"

func TestCell(t *testing.T) {
	for in, want := range map[string]string{
		"":                    "",
		"DSC-04 a=b; c, -d":   "DSC-04 a=b; c, -d",
		"=1+1":                "'=1+1",
		"+441632960144":       "'+441632960144",
		"-2":                  "'-2",
		"@SUM(A1)":            "'@SUM(A1)",
		"＝1":                  "'＝1",
		"  =1":                "'  =1",
		"\ufeff=1":            "'\ufeff=1",
		"\t=1":                `\x09=1`,
		"\r=1":                `\x0d=1`,
		"a\n=1":               `a\x0a=1`,
		`a;=1;"+2`:            `a;'=1;'"+2`,
		"\x1b[2J\u202e\xff é": `\x1b[2J\u202e` + "\ufffd é",
	} {
		if got := Cell(in); got != want {
			t.Errorf("Cell(%q) = %q, want %q", in, got, want)
		}
	}
}
