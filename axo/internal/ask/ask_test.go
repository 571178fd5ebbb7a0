package ask

import "testing"

type verdict struct{ Reason string }

func TestDecodeTakesTheModelsOwnObject(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n{\"reason\": \"a }\"}\n```":                       "a }",
		`GET /{id} said {"reason":"theirs"}, so: {"reason":"mine"}`: "mine",
		`{"reason": "cut`: "",
		`{"reason": 1}`:   "",
	} {
		if got, err := Decode[verdict](text); got.Reason != want || (err != nil) != (want == "") {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`Here {is} {"a":[`, "why")
	f.Fuzz(func(t *testing.T, prose, reason string) {
		_, _ = Decode[verdict](prose)
		if _, err := Decode[verdict]("Sure: " + JSON(verdict{reason})); err != nil {
			t.Error(err)
		}
	})
}
