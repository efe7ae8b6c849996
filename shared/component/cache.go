package component

import (
	"context"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// NewCache is the manager option that makes memory use independent of other people's objects.
//
// Whole objects are cached only if they are the operator's resources within its shard, or carry its managed-by
// label. Of referenced kinds, the cache holds every object's name and version and nothing else.
//
// Pods, volume claims and StatefulSets are held packed. Reads, indexes and a Watch get them whole, but an event
// handler that is added directly to an informer gets only their metadata.
func NewCache(operator string, shard labels.Selector, resources ...client.Object) cache.NewCacheFunc {
	return func(config *rest.Config, options cache.Options) (cache.Cache, error) {
		metadataOptions := options
		metadataOptions.DefaultTransform = keepOnlyIdentity

		metadata, err := cache.New(config, metadataOptions)
		if err != nil {
			return nil, err
		}

		options.DefaultLabelSelector = labels.SelectorFromSet(labels.Set{children.ManagedByLabel: operator})
		options.DefaultTransform = pack
		options.ByObject = map[client.Object]cache.ByObject{}

		for _, resource := range resources {
			options.ByObject[resource] = cache.ByObject{Label: shard}
		}

		objects, err := cache.New(config, options)
		if err != nil {
			return nil, err
		}

		indexed := &labelIndexed{Cache: objects, scheme: options.Scheme}

		return &splitCache{Cache: unpacking{indexed}, metadata: metadata}, nil
	}
}

// keepOnlyIdentity drops annotations too, where kubectl apply keeps a copy of a Secret's data.
func keepOnlyIdentity(item any) (any, error) {
	if object, ok := item.(*metav1.PartialObjectMetadata); ok {
		object.ObjectMeta = metav1.ObjectMeta{
			Namespace:       object.Namespace,
			Name:            object.Name,
			ResourceVersion: object.ResourceVersion,
		}
	}

	return item, nil
}

// splitCache sends reads of metadata to one cache, and all other reads to another. One cache would not do: it has
// one selector for each kind, and a kind can be both a child and a reference.
type splitCache struct {
	cache.Cache
	metadata cache.Cache
}

func (c *splitCache) cacheFor(object runtime.Object) cache.Cache {
	switch object.(type) {
	case *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList:
		return c.metadata
	}

	return c.Cache
}

func (c *splitCache) Get(
	ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption,
) error {
	return c.cacheFor(object).Get(ctx, key, object, options...)
}

func (c *splitCache) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return c.cacheFor(list).List(ctx, list, options...)
}

func (c *splitCache) GetInformer(
	ctx context.Context, object client.Object, options ...cache.InformerGetOption,
) (cache.Informer, error) {
	return c.cacheFor(object).GetInformer(ctx, object, options...)
}

func (c *splitCache) Start(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.metadata.Start(ctx) })
	group.Go(func() error { return c.Cache.Start(ctx) })

	return group.Wait()
}

func (c *splitCache) WaitForCacheSync(ctx context.Context) bool {
	return c.metadata.WaitForCacheSync(ctx) && c.Cache.WaitForCacheSync(ctx)
}
