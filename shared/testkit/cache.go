package testkit

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// cache reads what component.NewCache would hold, as of now or of a chosen snapshot.
type cache struct {
	client.Client
	mirror *kubesim.Mirror
	holds  func(client.Object) bool
	stale  *kubesim.Snapshot
}

func (c *cache) snapshot(ctx context.Context) (kubesim.Snapshot, error) {
	if c.stale != nil {
		return *c.stale, nil
	}

	return c.mirror.Now(ctx)
}

func (c *cache) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	snapshot, err := c.snapshot(ctx)
	if err != nil {
		return err
	}

	if _, isReference := into.(*metav1.PartialObjectMetadata); !isReference {
		snapshot = snapshot.Filter(c.holds)
	}

	return snapshot.Get(ctx, key, into)
}

func (c *cache) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	snapshot, err := c.snapshot(ctx)
	if err != nil {
		return err
	}

	if _, areReferences := list.(*metav1.PartialObjectMetadataList); !areReferences {
		snapshot = snapshot.Filter(c.holds)
	}

	return snapshot.List(ctx, list, options...)
}
