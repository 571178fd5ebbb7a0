package jsonview

// DocumentBytes returns the size of the whole text, which holding v keeps in memory.
func (v Value) DocumentBytes() int {
	if v.doc == nil {
		return 0
	}
	return len(v.doc.text)
}
