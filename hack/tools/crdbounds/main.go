// Command crdbounds limits the values in each CRD's spec to those that its Go types can decode. The
// generator leaves them open, and markers cannot be put on Kubernetes' own types.
//
//	crdbounds CRD...
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"sigs.k8s.io/yaml"
)

const (
	// The time to parse a quantity grows with its length and with its exponent, so both are limited.
	longestQuantity = 64
	quantityPattern = `^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?0*[0-9]{1,2})?$`

	// The format date-time admits more than Go can parse: small letters, any separator before the fraction, and
	// any offset.
	timePattern = `^[0-9-]{10}T[0-9:]{8}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
)

// schema is an OpenAPI schema as plain data, so that rewriting a file keeps everything that the generator wrote.
type schema = map[string]any

func main() {
	for _, file := range os.Args[1:] {
		if err := rewrite(file); err != nil {
			log.Fatalf("%s: %v", file, err)
		}
	}
}

func rewrite(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}

	var crd schema
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return err
	}

	versions, _ := mappingAt(crd, "spec")["versions"].([]any)
	for _, version := range versions {
		bound(mappingAt(version, "schema", "openAPIV3Schema", "properties", "spec"))
	}

	text, err = yaml.Marshal(crd)
	if err != nil {
		return err
	}

	return os.WriteFile(file, append([]byte("---\n"), text...), 0o600)
}

// bound adds limits to a field and to every field below it. It keeps a limit that a marker has set.
func bound(field schema) {
	if field == nil {
		return
	}

	isIntOrString := field["x-kubernetes-int-or-string"] == true
	hasQuantityRule := strings.Contains(fmt.Sprint(field["x-kubernetes-validations"]), "isQuantity(")

	switch {
	// This is a quantity. The generator gives no pattern to other such fields, like a port or a percentage.
	case isIntOrString && field["pattern"] != nil:
		field["pattern"] = quantityPattern
		setUnlessGiven(field, "maxLength", longestQuantity)
	// A CEL rule gives a better message than a pattern, so none is added. The rule must limit the exponent itself.
	case isIntOrString && hasQuantityRule:
		setUnlessGiven(field, "maxLength", longestQuantity)
	case isIntOrString || field["format"] == "int32":
		setUnlessGiven(field, "minimum", math.MinInt32)
		setUnlessGiven(field, "maximum", math.MaxInt32)
	case field["format"] == "date-time":
		setUnlessGiven(field, "pattern", timePattern)
	}

	for _, property := range mappingAt(field, "properties") {
		bound(mappingAt(property))
	}

	bound(mappingAt(field, "items"))
	bound(mappingAt(field, "additionalProperties"))
}

func setUnlessGiven(field schema, key string, value any) {
	if field[key] == nil {
		field[key] = value
	}
}

// mappingAt returns the mapping at a path below a value, or nil if there is none.
func mappingAt(value any, path ...string) schema {
	mapping, _ := value.(schema)
	if len(path) == 0 {
		return mapping
	}

	return mappingAt(mapping[path[0]], path[1:]...)
}
