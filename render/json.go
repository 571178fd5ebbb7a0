package render

import (
	"encoding/json"
	"io"

	"github.com/readiness/readiness/internal/text/safetext"
)

// writeJSON writes a file that is safe to print.
func writeJSON[T any](w io.Writer, value *T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return write(w, string(safetext.JSON(data))+"\n")
}
