package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// Load reads and checks a configuration file. What it leaves out, or sets to zero, has its default.
func Load(path string) (OperatorConfiguration, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return OperatorConfiguration{}, fmt.Errorf("reading the operator's configuration: %w", err)
	}

	config, err := parse(text)
	if err != nil {
		return OperatorConfiguration{}, fmt.Errorf("%s: %w", path, err)
	}

	return config, nil
}

// parse applies the file one setting at a time, so that every error can name its setting.
func parse(text []byte) (OperatorConfiguration, error) {
	config := Default()
	defaults, err := yaml.Marshal(config)
	if err != nil {
		return config, err
	}

	acting, err := flatten(defaults)
	if err != nil {
		return config, err
	}

	settings, err := flatten(text)
	if err != nil {
		return config, err
	}
	if settings["apiVersion"] != APIVersion || settings["kind"] != Kind {
		return config, fmt.Errorf("apiVersion must be %s, and kind %s", APIVersion, Kind)
	}

	known := slices.AppendSeq(unsupportedPaths(), maps.Keys(acting))
	var errs []error
	for _, written := range slices.Sorted(maps.Keys(settings)) {
		path := canonical(written)
		value := settings[written]
		if example, acts := acting[path]; acts {
			if config.set(path, value) != nil {
				errs = append(errs, fmt.Errorf("%s: cannot be %#v; it takes %s", written, value, describeValue(example)))
			}
		} else if reason, found := unsupportedReason(path); found {
			config.unsupported = append(config.unsupported, written+" has no effect: "+reason)
		} else if value != nil || len(keysOf(path, known)) == 0 {
			errs = append(errs, unknownSetting(written, known))
		}
	}

	return config, errors.Join(append(errs, config.validate())...)
}

// sampleSections maps sections as Gardener's sample file has them to those that its code reads.
var sampleSections = map[string]string{"logConfiguration": "logging", "server.webhooks.server": "server.webhooks"}

func canonical(path string) string {
	for written, read := range sampleSections {
		if strings.HasPrefix(path+".", written+".") {
			return read + strings.TrimPrefix(path, written)
		}
	}

	return path
}

// flatten maps the dotted path of each value in a document to that value; nil for an empty section.
func flatten(text []byte) (map[string]any, error) {
	var document map[string]any
	if err := yaml.UnmarshalStrict(text, &document); err != nil {
		return nil, err
	}

	settings := map[string]any{}
	var visit func(prefix string, section map[string]any)
	visit = func(prefix string, section map[string]any) {
		for key, value := range section {
			nested, isSection := value.(map[string]any)
			switch {
			case !isSection:
				settings[prefix+key] = value
			case len(nested) == 0:
				settings[prefix+key] = nil
			default:
				visit(prefix+key+".", nested)
			}
		}
	}

	visit("", document)

	return settings, nil
}

func (c *OperatorConfiguration) set(path string, value any) error {
	// Programs that generate these files write zeros for what they leave unset.
	switch value {
	case nil, "", 0.0, "0s":
		return nil
	}

	for _, key := range slices.Backward(strings.Split(path, ".")) {
		value = map[string]any{key: value}
	}

	document, err := json.Marshal(value)
	if err != nil {
		return err
	}

	return json.Unmarshal(document, c)
}

// unknownSetting lists what would have been valid in the nearest section that exists.
func unknownSetting(written string, known []string) error {
	if keys := keysOf(canonical(written), known); len(keys) > 0 {
		return fmt.Errorf("%s: must be a section, with any of %s", written, strings.Join(keys, ", "))
	}

	for section := canonical(written); ; {
		if keys := keysOf(section, known); len(keys) > 0 {
			return fmt.Errorf("%s: no such setting; %s has %s", written, describeSection(section), strings.Join(keys, ", "))
		}

		section = section[:max(0, strings.LastIndex(section, "."))]
	}
}

func describeValue(example any) string {
	if _, isList := example.([]any); isList {
		return "a list of strings"
	}

	return fmt.Sprintf("a value such as %#v", example)
}

func describeSection(section string) string {
	if section == "" {
		return "the top level"
	}

	return section
}

func keysOf(section string, known []string) []string {
	var keys []string
	for _, path := range known {
		if rest, inside := strings.CutPrefix(path, section+"."); inside || section == "" {
			key, _, _ := strings.Cut(rest, ".")
			keys = append(keys, key)
		}
	}

	slices.Sort(keys)

	return slices.Compact(keys)
}
