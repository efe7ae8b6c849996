package config

import (
	"encoding/json"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Merge applies each layer to the ones before it, as a JSON merge patch does: objects are merged at every depth,
// a list is replaced, and null removes a field. The result shares nothing with the layers.
func Merge(layers ...foreignkind.Fields) foreignkind.Fields {
	merged := []byte("{}")
	for _, layer := range layers {
		if layer == nil {
			continue
		}

		// Every layer has come from JSON, or is a literal, so neither can fail.
		patch, _ := json.Marshal(layer)
		merged, _ = jsonpatch.MergePatch(merged, patch)
	}

	return asFields(json.RawMessage(merged))
}

func asFields(value any) foreignkind.Fields {
	return convert.Must[foreignkind.Fields](value)
}
