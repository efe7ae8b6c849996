package engine

import (
	"encoding/hex"
	"regexp"
	"strings"
)

// The simulator has no SQL parser. It rewrites each statement into a normal form, and matches regular expressions
// against that. In the normal form, one space separates the tokens, and a literal is its opening quote followed by
// its contents in hex. So
//
//	SHOW  PROC "/"
//
// becomes
//
//	SHOW PROC '2f
//
// and the contents of a literal can never be mistaken for syntax.

// tokenPattern matches the token at the start of a text.
var tokenPattern = regexp.MustCompile(`(?s)^(?:` + strings.Join([]string{
	`\s+`,
	`\w+`,
	`'(?:[^'\\]|\\.|'')*'`,
	`"(?:[^"\\]|\\.|"")*"`,
	"`(?:[^`]|``)*`",
	`[(),=*.@;]`,
}, "|") + `)`)

// escapePattern matches two characters of a string literal that may stand for one.
var escapePattern = regexp.MustCompile(`(?s)\\.|''|""`)

// specialEscapes are the escapes that do not simply stand for their second character.
var specialEscapes = map[string]string{
	`\n`: "\n",
	`\t`: "\t",
	`\r`: "\r",
	`\0`: "\x00",
	`\b`: "\b",
	`\Z`: "\x1a",
	`\%`: `\%`,
	`\_`: `\_`,
}

// normalizeStatements splits a text at semicolons, and returns each statement in the normal form.
func normalizeStatements(text string) ([]string, error) {
	var statements []string
	var tokens []string

	// The extra semicolon ends the last statement.
	remaining := text + ";"

	for remaining != "" {
		token := tokenPattern.FindString(remaining)
		if token == "" {
			return nil, refuse("Syntax error in line 1, at: %s", strings.TrimSuffix(remaining, ";"))
		}

		remaining = strings.TrimPrefix(remaining, token)

		switch {
		case token == ";" && len(tokens) > 0:
			statements = append(statements, strings.Join(tokens, " "))
			tokens = nil
		case token != ";" && strings.TrimSpace(token) != "":
			tokens = append(tokens, normalizeToken(token))
		}
	}

	return statements, nil
}

func normalizeToken(token string) string {
	switch token[0] {
	case '`':
		name := strings.ReplaceAll(withoutQuotes(token), "``", "`")
		return "`" + hex.EncodeToString([]byte(name))
	case '\'', '"':
		return "'" + hex.EncodeToString([]byte(unescape(token)))
	default:
		return token
	}
}

func withoutQuotes(literal string) string {
	return literal[1 : len(literal)-1]
}

// unescape returns the text that a string literal stands for.
// Source: LogicalPlanBuilderAssistant.java.
func unescape(literal string) string {
	quote := literal[0]

	return escapePattern.ReplaceAllStringFunc(withoutQuotes(literal), func(pair string) string {
		if meaning, special := specialEscapes[pair]; special {
			return meaning
		}

		if pair[0] == '\\' || pair[0] == quote {
			return pair[1:]
		}

		// These are two quotes of the other type, which need no escape.
		return pair
	})
}

// placeholders can be used in the syntax of a statement. Each becomes one group of the regular expression, except
// for <table>, which becomes two.
var placeholders = strings.NewReplacer(
	// A string literal.
	"<text>", `('\w*)`,
	// String literals with commas between them.
	"<texts>", `('\w*(?: , '\w*)*)`,
	// An identifier, with or without backquotes.
	"<name>", "(`?\\w+)",
	"<number>", `(\d+)`,
	// A user's name, which may be followed by @'%'. The hex for % is 25.
	"<user>", "(['`]?\\w+)(?: @ '25)?",
	// DATABASE.TABLE.
	"<table>", "(`?\\w+) \\. (`?\\w+)",
	// ("KEY" = "VALUE", ...).
	"<properties>", `\( ('\w* = '\w*(?: , '\w* = '\w*)*) \)`,
)

// compileSyntax compiles a regular expression with placeholders, which matches a whole statement in the normal form.
func compileSyntax(syntax string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^` + placeholders.Replace(syntax) + `$`)
}

// arguments are the groups that a statement's syntax has matched, in the normal form. The first has the index 0.
type arguments []string

// has reports whether an optional group is present.
func (a arguments) has(group int) bool {
	return a[group] != ""
}

// texts returns the words and the decoded literals of a group, without commas and equals signs.
func (a arguments) texts(group int) []string {
	var values []string

	for token := range strings.FieldsSeq(a[group]) {
		switch token[0] {
		case '\'', '`':
			decoded, _ := hex.DecodeString(token[1:])
			values = append(values, string(decoded))
		case ',', '=':
			continue
		default:
			values = append(values, token)
		}
	}

	return values
}

// text returns the value of a group that has one word or one literal.
func (a arguments) text(group int) string {
	return strings.Join(a.texts(group), " ")
}

// properties returns the value of a <properties> group.
func (a arguments) properties(group int) map[string]string {
	keysAndValues := a.texts(group)

	properties := map[string]string{}
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		properties[keysAndValues[i]] = keysAndValues[i+1]
	}

	return properties
}
