package main

import (
	"reflect"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) schema {
	t.Helper()

	var parsed schema
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}

	return parsed
}

func TestEveryNumberIsBoundedAndAMarkerIsKept(t *testing.T) {
	spec := parse(t, `
properties:
  replicas: {format: int32, minimum: 1}
  seconds: {format: int64}
  ports: {items: {x-kubernetes-int-or-string: true}}
  bytes: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: isQuantity(self)}]}
  requests: {additionalProperties: {x-kubernetes-int-or-string: true, pattern: open}}`)

	want := parse(t, `
properties:
  replicas: {format: int32, minimum: 1, maximum: 2147483647}
  seconds: {format: int64}
  ports: {items: {x-kubernetes-int-or-string: true, minimum: -2147483648, maximum: 2147483647}}
  bytes: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: isQuantity(self)}], maxLength: 64}
  requests: {additionalProperties: {x-kubernetes-int-or-string: true, maxLength: 64, pattern: '`+quantityPattern+`'}}`)

	bound(spec)

	text, err := yaml.Marshal(spec)
	if err != nil {
		t.Fatal(err)
	}

	if !reflect.DeepEqual(parse(t, string(text)), want) {
		t.Errorf("the schema is now:\n%s", text)
	}
}

func TestTheQuantityPatternAdmitsOnlyWhatDecodesQuickly(t *testing.T) {
	pattern := regexp.MustCompile(quantityPattern)

	for _, quantity := range []string{"500m", "2Gi", "1.5", ".5", "+1E", "1e3", "1e-99", "1e003"} {
		if !pattern.MatchString(quantity) {
			t.Errorf("%q should be admitted", quantity)
		}
	}

	for _, quantity := range []string{"1e1.5", "1e100", "1e-999999999", "2GB", ""} {
		if pattern.MatchString(quantity) {
			t.Errorf("%q should be refused", quantity)
		}
	}
}
