package price

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxExponent keeps 1e999999999 from becoming a gigabyte of zeros.
const maxExponent = 400

// Structured reads the value of a price property: a JSON number, or a string
// that is only a number. In a string, "1.299" is a decimal and "1,299" is 1299.
// Floating-point noise is rounded away: 19.989999999999998 is 19.99.
func Structured(text string, isJSONNumber bool) (Amount, bool) {
	text = strings.TrimSpace(text)
	digits, negative := strings.CutPrefix(text, "-")
	var amount []byte
	if isJSONNumber {
		amount = readJSON(digits)
	} else {
		if !negative {
			digits = strings.TrimPrefix(digits, "+")
		}
		amount = readString(digits)
	}
	amount = withoutNoise(amount)
	if negative && amount != nil && string(amount) != "0" {
		return "-" + Amount(amount), true
	}
	return Amount(amount), amount != nil
}

func readJSON(text string) []byte {
	exponent := 0
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.Atoi(text[i+1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return nil
		}
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if !allDigits([]byte(whole)) || fraction != "" && !allDigits([]byte(fraction)) {
		return nil
	}
	return decimal{[]byte(whole), []byte(fraction)}.scaled(exponent).append(nil)
}

func readString(text string) []byte {
	shape := make([]byte, 0, min(len(text), maxShape))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		c := digitOf(r)
		if c == 0 {
			if c = separatorOf(r); c == 0 {
				return nil
			}
		}
		shape, text = append(shape, c), text[size:]
	}
	if n := len(shape); n > 1 && shape[n-1] == '.' && allDigits(shape[:n-1]) {
		shape = shape[:n-1]
	}
	d, isDecimal := asDecimal(shape)
	if isInteger(shape) && (!isDecimal || shape[len(d.whole)] == ',') {
		return decimal{whole: shape}.append(nil)
	}
	if !isDecimal {
		return nil
	}
	return d.append(nil)
}

// withoutNoise returns the short decimal that a long one stands for, if it differs
// from it only as binary arithmetic would make it.
func withoutNoise(amount []byte) []byte {
	const noisyDigits, trustedDigits, cleanDigits = 12, 11, 9
	_, fraction, _ := bytes.Cut(amount, []byte{'.'})
	if len(fraction) < 5 || significantDigits(string(amount)) < noisyDigits {
		return amount
	}
	value, err := strconv.ParseFloat(string(amount), 64)
	if err != nil || value == 0 {
		return amount
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', trustedDigits, 64), 64)
	if clean := strconv.FormatFloat(rounded, 'f', -1, 64); significantDigits(clean) <= cleanDigits {
		return []byte(clean)
	}
	// A 32-bit column makes 19.989999771118164 of 19.99.
	if math.Abs(float64(float32(value))-value) < value*1e-12 {
		return strconv.AppendFloat(nil, value, 'f', -1, 32)
	}
	return amount
}

func significantDigits(amount string) int {
	return len(strings.Trim(strings.Replace(amount, ".", "", 1), "0"))
}
