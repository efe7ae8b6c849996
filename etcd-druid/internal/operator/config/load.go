package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// Load reads and validates a configuration file. A setting that is left out, or set to zero, has its default.
func Load(file string) (OperatorConfiguration, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return OperatorConfiguration{}, fmt.Errorf("reading the operator's configuration: %w", err)
	}

	config, err := parse(text)
	if err != nil {
		return OperatorConfiguration{}, fmt.Errorf("%s: %w", file, err)
	}

	return config, nil
}

// parse applies the file one setting at a time, so that every error can name its setting. It reports all mistakes.
func parse(text []byte) (OperatorConfiguration, error) {
	defaults, err := defaultSettings()
	if err != nil {
		return OperatorConfiguration{}, err
	}

	settings, err := flatten(text)
	if err != nil {
		return OperatorConfiguration{}, err
	}

	if settings["apiVersion"] != APIVersion || settings["kind"] != Kind {
		return OperatorConfiguration{}, fmt.Errorf("apiVersion must be %s, and kind %s", APIVersion, Kind)
	}

	config := Default()

	var mistakes []error

	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := config.apply(name, settings[name], defaults); err != nil {
			mistakes = append(mistakes, err)
		}
	}

	mistakes = append(mistakes, config.validate()...)

	return config, errors.Join(mistakes...)
}

// defaultSettings returns the default of every supported setting, by its dotted name.
func defaultSettings() (map[string]any, error) {
	text, err := yaml.Marshal(Default())
	if err != nil {
		return nil, fmt.Errorf("encoding the defaults: %w", err)
	}

	return flatten(text)
}

// apply takes in one setting, under the name that the file uses for it.
func (c *OperatorConfiguration) apply(written string, value any, defaults map[string]any) error {
	name := canonicalName(written)

	if example, isSupported := defaults[name]; isSupported {
		if err := c.set(name, value); err != nil {
			return fmt.Errorf("%s: cannot be %#v; it takes %s", written, value, describeValue(example))
		}

		return nil
	}

	if reason, isUnsupported := unsupportedReason(name); isUnsupported {
		c.unsupported = append(c.unsupported, written+" has no effect: "+reason)

		return nil
	}

	knownNames := slices.AppendSeq(unsupportedNames(), maps.Keys(defaults))

	sectionKeys := keysOfSection(name, knownNames)
	if len(sectionKeys) == 0 {
		return unknownSetting(written, knownNames)
	}

	// An empty section is allowed.
	if value != nil {
		return fmt.Errorf("%s: must be a section, with any of %s", written, strings.Join(sectionKeys, ", "))
	}

	return nil
}

// set decodes the value into the field with the dotted name.
func (c *OperatorConfiguration) set(name string, value any) error {
	// Programs that generate these files write zeros for what they leave unset.
	switch value {
	case nil, "", 0.0, "0s":
		return nil
	}

	nested := value
	for _, key := range slices.Backward(strings.Split(name, ".")) {
		nested = map[string]any{key: nested}
	}

	document, err := json.Marshal(nested)
	if err != nil {
		return err
	}

	return json.Unmarshal(document, c)
}

// sectionAliases maps the sections as Gardener's sample file spells them to those that Gardener's code reads.
var sectionAliases = map[string]string{
	"logConfiguration":       "logging",
	"server.webhooks.server": "server.webhooks",
}

func canonicalName(written string) string {
	for alias, section := range sectionAliases {
		if written == alias || strings.HasPrefix(written, alias+".") {
			return section + strings.TrimPrefix(written, alias)
		}
	}

	return written
}

// flatten returns each value of a YAML document by its dotted name. An empty section has the value nil.
func flatten(text []byte) (map[string]any, error) {
	var document map[string]any
	if err := yaml.UnmarshalStrict(text, &document); err != nil {
		return nil, err
	}

	settings := map[string]any{}
	addSection(settings, "", document)

	return settings, nil
}

func addSection(settings map[string]any, prefix string, section map[string]any) {
	for key, value := range section {
		nested, isSection := value.(map[string]any)

		switch {
		case !isSection:
			settings[prefix+key] = value
		case len(nested) == 0:
			settings[prefix+key] = nil
		default:
			addSection(settings, prefix+key+".", nested)
		}
	}
}

// unknownSetting returns an error that lists the valid keys of the nearest section that exists.
func unknownSetting(written string, knownNames []string) error {
	section := parentSection(canonicalName(written))
	for len(keysOfSection(section, knownNames)) == 0 {
		section = parentSection(section)
	}

	keys := strings.Join(keysOfSection(section, knownNames), ", ")
	if section == topLevel {
		return fmt.Errorf("%s: no such setting; the top level has %s", written, keys)
	}

	return fmt.Errorf("%s: no such setting; %s has %s", written, section, keys)
}

// topLevel is the name of the section that holds all others.
const topLevel = ""

func parentSection(name string) string {
	lastDot := strings.LastIndex(name, ".")
	if lastDot < 0 {
		return topLevel
	}

	return name[:lastDot]
}

// keysOfSection returns the sorted keys that are directly in a section. It is empty if there is no such section.
func keysOfSection(section string, knownNames []string) []string {
	keys := sets.New[string]()

	for _, name := range knownNames {
		rest, isInside := strings.CutPrefix(name, section+".")
		if isInside || section == topLevel {
			key, _, _ := strings.Cut(rest, ".")
			keys.Insert(key)
		}
	}

	return sets.List(keys)
}

func describeValue(example any) string {
	if _, isList := example.([]any); isList {
		return "a list of strings"
	}

	return fmt.Sprintf("a value such as %#v", example)
}
