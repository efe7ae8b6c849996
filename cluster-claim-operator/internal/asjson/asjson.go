// Package asjson turns plain data into JSON text, for the annotations, hashes and patches of
// cluster-claim-operator. It does no I/O.
package asjson

import (
	"encoding/json"
	"fmt"
)

// Text returns the compact JSON of a value. It panics on a type that has no JSON form, such as a channel.
func Text(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a %T is not plain data: %v", value, err))
	}

	return string(text)
}
