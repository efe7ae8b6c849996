package convert

import (
	"reflect"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

// Faults names the values of a JSON object that T cannot hold, as "path: must be …". Call it before decoding a
// field that has no schema, since a quantity with a huge exponent would take hours to parse.
func Faults[T any](object []byte) ([]string, error) {
	var content map[string]any
	if err := utiljson.Unmarshal(object, &content); err != nil {
		return nil, err
	}

	return decodable.Prune(content, reflect.TypeFor[T]()), nil
}
