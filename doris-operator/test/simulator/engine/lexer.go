package engine

import (
	"encoding/hex"
	"regexp"
	"strings"
)

var (
	token   = regexp.MustCompile(`(?s)^(?:\s+|\w+|'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"|` + "`(?:[^`]|``)*`" + `|[(),=*.@;])`)
	escape  = regexp.MustCompile(`(?s)\\.|''|""`)
	escaped = map[string]string{
		`\n`: "\n",
		`\t`: "\t",
		`\r`: "\r",
		`\0`: "\x00",
		`\b`: "\b",
		`\Z`: "\x1a",
		`\%`: `\%`,
		`\_`: `\_`,
	}
)

// split returns each statement with one space between its tokens, and what is quoted in hex after its opening
// quote. So a pattern can be matched against it, and no literal can pass for syntax.
func split(text string) (statements []string, err error) {
	var tokens []string
	for text += ";"; text != ""; {
		next := token.FindString(text)
		if next == "" {
			return nil, refuse("Syntax error in line 1, at: %s", text[:len(text)-1])
		}

		text = text[len(next):]

		switch next[0] {
		case ';':
			if len(tokens) > 0 {
				statements = append(statements, strings.Join(tokens, " "))
				tokens = nil
			}
		case '`':
			tokens = append(tokens, "`"+hex.EncodeToString([]byte(strings.ReplaceAll(next[1:len(next)-1], "``", "`"))))
		case '\'', '"':
			tokens = append(tokens, "'"+hex.EncodeToString([]byte(unquote(next))))
		default:
			tokens = append(tokens, strings.Fields(next)...)
		}
	}

	return statements, nil
}

// unquote follows LogicalPlanBuilderAssistant.java.
func unquote(literal string) string {
	return escape.ReplaceAllStringFunc(literal[1:len(literal)-1], func(pair string) string {
		if meaning, special := escaped[pair]; special {
			return meaning
		}

		if pair[0] == '\\' || pair[0] == literal[0] {
			return pair[1:]
		}

		return pair
	})
}

var placeholders = strings.NewReplacer(
	"<text>", `('\w*)`, "<texts>", `('\w*(?: , '\w*)*)`, "<name>", "(`?\\w+)", "<number>", `(\d+)`,
	"<user>", "(['`]?\\w+)(?: @ '25)?", "<table>", "(`?\\w+) \\. (`?\\w+)",
	"<properties>", `\( ('\w* = '\w*(?: , '\w* = '\w*)*) \)`,
)

// pattern is a regular expression with placeholders, each of which is a group.
func pattern(syntax string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^` + placeholders.Replace(syntax) + `$`)
}

// arguments are a pattern's groups.
type arguments []string

func (a arguments) texts(i int) (values []string) {
	for word := range strings.FieldsSeq(a[i]) {
		if word[0] == '\'' || word[0] == '`' {
			value, _ := hex.DecodeString(word[1:])
			values = append(values, string(value))
		} else if word != "," && word != "=" {
			values = append(values, word)
		}
	}

	return values
}

func (a arguments) text(i int) string { return strings.Join(a.texts(i), " ") }

func (a arguments) properties(i int) map[string]string {
	properties := map[string]string{}
	for values := a.texts(i); len(values) > 1; values = values[2:] {
		properties[values[0]] = values[1]
	}

	return properties
}
