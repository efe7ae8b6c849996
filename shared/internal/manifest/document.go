package manifest

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// measure returns a document's size with its aliases written out, without writing them out.
// It also refuses text after the document's end, which the conversion to JSON would drop.
func measure(document []byte) (int, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(document))

	var root yaml.Node
	err := decoder.Decode(&root)
	if errors.Is(err, io.EOF) {
		return 0, nil
	}

	if err != nil {
		return 0, err
	}

	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return 0, errors.New("more text follows its end; put a line with only --- between two objects")
	}

	return anchorSizes{}.of(&root), nil
}

// anchorSizes remember the nodes that aliases can refer to, so that each is measured once.
type anchorSizes map[*yaml.Node]int

// of returns a node's size. It stops counting just past MaxBytes.
func (known anchorSizes) of(node *yaml.Node) int {
	const tooLarge = MaxBytes + 1

	if node.Alias != nil {
		size, measured := known[node.Alias]
		if !measured {
			// The alias is inside its own anchor, so it has no end.
			return tooLarge
		}

		return size
	}

	size := len(node.Value) + 1
	for _, child := range node.Content {
		size = min(size+known.of(child), tooLarge)
	}

	if node.Anchor != "" {
		known[node] = size
	}

	return size
}
