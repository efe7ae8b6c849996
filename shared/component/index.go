package component

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// labelIndexed answers a list by exact labels from an index, which it builds at the first such list. Without one,
// each pass would look at every object in the namespace, and a fleet's cost would grow with its square.
type labelIndexed struct {
	cache.Cache
	scheme *runtime.Scheme
	// states holds an *indexState for each labelIndex.
	states sync.Map
}

type labelIndex struct {
	kind    schema.GroupVersionKind
	untyped bool
	field   string
}

type indexState struct {
	sync.Mutex
	built bool
}

func (c *labelIndexed) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	asked := (&client.ListOptions{}).ApplyOptions(options)
	keys, values := exactLabels(asked.LabelSelector)
	if len(keys) == 0 || asked.FieldSelector != nil {
		return c.Cache.List(ctx, list, asked)
	}

	kind, err := apiutil.GVKForObject(list, c.scheme)
	if err != nil {
		return err
	}

	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	_, untyped := list.(runtime.Unstructured)
	index := labelIndex{kind: kind, untyped: untyped, field: strings.Join(keys, ",")}
	if err := c.build(ctx, index, keys); err != nil {
		return err
	}

	return c.Cache.List(ctx, list, asked, client.MatchingFields{index.field: strings.Join(values, ",")})
}

// build adds the index to the cache, unless an earlier list has done so.
func (c *labelIndexed) build(ctx context.Context, index labelIndex, keys []string) error {
	stored, _ := c.states.LoadOrStore(index, &indexState{})
	state := stored.(*indexState)

	state.Lock()
	defer state.Unlock()

	if state.built {
		return nil
	}

	item, err := index.emptyItem(c.scheme)
	if err != nil {
		return err
	}

	labelValues := func(object client.Object) []string {
		all := object.GetLabels()

		values := make([]string, len(keys))
		for i, key := range keys {
			values[i] = all[key]
		}

		return []string{strings.Join(values, ",")}
	}

	if err := c.IndexField(ctx, item, index.field, labelValues); err != nil {
		return err
	}

	state.built = true

	return nil
}

func (i labelIndex) emptyItem(scheme *runtime.Scheme) (client.Object, error) {
	if i.untyped {
		item := &unstructured.Unstructured{}
		item.SetGroupVersionKind(i.kind)

		return item, nil
	}

	item, err := scheme.New(i.kind)
	if err != nil {
		return nil, err
	}

	return item.(client.Object), nil
}

// exactLabels returns the labels of which a selector admits one value only, in the order of their keys.
func exactLabels(selector labels.Selector) (keys, values []string) {
	if selector == nil {
		return nil, nil
	}

	requirements, _ := selector.Requirements()
	exact := map[string]string{}
	for _, requirement := range requirements {
		if value, found := selector.RequiresExactMatch(requirement.Key()); found {
			exact[requirement.Key()] = value
		}
	}

	keys = slices.Sorted(maps.Keys(exact))
	for _, key := range keys {
		values = append(values, exact[key])
	}

	return keys, values
}
