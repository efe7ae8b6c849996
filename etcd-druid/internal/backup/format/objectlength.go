package format

import "bytes"

// objectLength returns the length of the JSON object at the start of text, or zero if text ends before the
// object does. It only matches braces, and does not validate the object.
func objectLength(text []byte) int {
	depth := 0

	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		case '"':
			// Braces inside a string do not count.
			i = closingQuote(text, i)
		}
	}

	return 0
}

// closingQuote returns the index of the quote that ends a string, or len(text) if the string does not end.
func closingQuote(text []byte, openingQuote int) int {
	quote := openingQuote

	for {
		distance := bytes.IndexByte(text[quote+1:], '"')
		if distance < 0 {
			return len(text)
		}

		quote += 1 + distance

		// A quote is escaped if an odd number of backslashes comes before it.
		backslashes := quote - len(bytes.TrimRight(text[:quote], `\`))
		if backslashes%2 == 0 {
			return quote
		}
	}
}
