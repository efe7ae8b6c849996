package format

import "bytes"

// objectLength measures the JSON object that text begins with, or is zero if it does not end there.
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
			i = closingQuote(text, i)
		}
	}

	return 0
}

func closingQuote(text []byte, at int) int {
	for {
		distance := bytes.IndexByte(text[at+1:], '"')
		if distance < 0 {
			return len(text)
		}

		at += 1 + distance
		if backslashes := at - len(bytes.TrimRight(text[:at], `\`)); backslashes%2 == 0 {
			return at
		}
	}
}
