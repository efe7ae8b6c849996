// Package convert carries values between Go types that have the same JSON, such as an API type and its apply
// configuration, and checks JSON that no schema has checked. It does no I/O.
package convert

import (
	"encoding/json"
	"fmt"
)

// To returns the value as a T.
func To[T any](value any) (T, error) {
	var converted T

	text, err := json.Marshal(value)
	if err != nil {
		return converted, fmt.Errorf("encoding %T: %w", value, err)
	}

	if err := json.Unmarshal(text, &converted); err != nil {
		return converted, fmt.Errorf("converting %T to %T: %w", value, converted, err)
	}

	return converted, nil
}

// Must is To for two types that are known to have the same JSON. It panics if they do not, so never give it a
// user's untyped input.
func Must[T any](value any) T {
	converted, err := To[T](value)
	if err != nil {
		panic(err)
	}

	return converted
}
