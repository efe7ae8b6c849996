// Package manifest reads users' YAML files for the render and plan commands.
//
// Read parses a file, Schema.Admit defaults and validates a resource as the API server would, and Overlay lets an
// operator read the file's other objects as if they had been applied. The package writes to no cluster.
package manifest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// MaxBytes is the largest file that Read accepts, also with its aliases written out.
const MaxBytes = 16 << 20

// YAML allows three line endings, and the reader that splits documents knows only two.
var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns the objects in a stream of YAML or JSON documents, with lists flattened.
func Read(source io.Reader) ([]*unstructured.Unstructured, error) {
	decoded := transform.NewReader(source, unicode.BOMOverride(transform.Nop))

	text, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB; split it up", MaxBytes>>20)
	}

	var read file
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lineEndings.Replace(string(text)))))

	for number := 1; ; number++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return read.objects, nil
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}

		if err := read.add(document); err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

// file is what has been read so far.
type file struct {
	objects []*unstructured.Unstructured
	size    int
}

func (f *file) add(document []byte) error {
	size, err := measure(document)
	if err != nil {
		return err
	}

	f.size += size
	if f.size > MaxBytes {
		return fmt.Errorf(
			"with its aliases written out, the file is larger than %d MiB; use fewer of them", MaxBytes>>20)
	}

	objects, err := objectsIn(document)
	if err != nil {
		return err
	}

	f.objects = append(f.objects, objects...)

	return nil
}

var errNoObject = errors.New("it is not a Kubernetes object; give it an apiVersion and a kind")

// objectsIn returns nothing for an empty document, and the items of a list.
func objectsIn(document []byte) ([]*unstructured.Unstructured, error) {
	data, err := yaml.YAMLToJSONStrict(document)
	if err != nil {
		return nil, err
	}

	object := &unstructured.Unstructured{}
	if err := json.Unmarshal(data, &object.Object); err != nil {
		return nil, errNoObject
	}

	if object.Object == nil {
		return nil, nil
	}

	if object.GetAPIVersion() == "" || object.GetKind() == "" {
		return nil, errNoObject
	}

	if !object.IsList() {
		return []*unstructured.Unstructured{object}, nil
	}

	var items []*unstructured.Unstructured

	err = object.EachListItem(func(item runtime.Object) error {
		items = append(items, item.(*unstructured.Unstructured))
		return nil
	})

	return items, err
}
