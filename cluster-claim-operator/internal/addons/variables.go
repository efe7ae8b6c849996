package addons

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
)

var variablePattern = regexp.MustCompile(`\$\{[A-Z_]+\}`)

// variables replaces each ${NAME} with one cluster's value. An unknown name stays as it is, since a script in a
// manifest may have variables of its own.
type variables struct {
	values map[string]string
	// unsafeVariable names a variable that was used, and whose value could break out of a quoted string.
	unsafeVariable string
}

func (s Settings) variables() *variables {
	values := map[string]string{
		"POD_NETWORK":     s.Networks.Pods.String(),
		"SERVICE_NETWORK": s.Networks.Services.String(),
		"API_SERVER_HOST": s.Host,
		"API_SERVER_PORT": strconv.Itoa(int(s.APIPort)),
	}

	maps.Copy(values, s.Variables)

	return &variables{values: values}
}

func (v *variables) replace(text string) string {
	return variablePattern.ReplaceAllStringFunc(text, func(variable string) string {
		value, known := v.values[strings.Trim(variable, "${}")]
		if !known {
			return variable
		}

		if strings.ContainsAny(value, "\"'`\\\r\n") {
			// Maps are visited in any order. Taking the last name in the alphabet always gives the same message.
			v.unsafeVariable = max(v.unsafeVariable, variable)
		}

		return value
	})
}

// substitute works on parsed keys and values, so that a variable stays text and cannot change a manifest's structure.
func (v *variables) substitute(value any) any {
	switch typed := value.(type) {
	case string:
		return v.replace(typed)
	case []any:
		for i, item := range typed {
			typed[i] = v.substitute(item)
		}
	case map[string]any:
		filled := make(map[string]any, len(typed))
		for key, item := range typed {
			filled[v.replace(key)] = v.substitute(item)
		}

		return filled
	}

	return value
}
