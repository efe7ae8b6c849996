package webhook

import (
	"encoding/json"
	"maps"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// change is one write that the API server asks about.
type change struct {
	admission.Request
	// before is an empty object if the write creates one, and after is one if the write deletes.
	before client.Object
	after  client.Object
	// bringsEncryptedPassword is true if a claim gets an encrypted password that it did not have before. The user may
	// have copied it from somebody else's claim.
	bringsEncryptedPassword bool
	// warnings are shown to the user if the write is admitted.
	warnings []string
}

// newObject returns nil for a kind that is not one of ours.
func newObject(kind string) client.Object {
	switch kind {
	case "ClusterClaim":
		return &claimv1.ClusterClaim{}
	case "ClusterUpdateClaim":
		return &claimv1.ClusterUpdateClaim{}
	case "ClusterManager":
		return &clusterv1.ClusterManager{}
	}

	return nil
}

func decode(request admission.Request) (*change, error) {
	before, err := decodeObject(request.Kind.Kind, request.OldObject.Raw)
	if err != nil {
		return nil, err
	}

	after, err := decodeObject(request.Kind.Kind, request.Object.Raw)
	if err != nil {
		return nil, err
	}

	// A manifest need not name its namespace, but seals cover it.
	after.SetNamespace(request.Namespace)

	return &change{
		Request:                 request,
		before:                  before,
		after:                   after,
		bringsEncryptedPassword: bringsEncryptedPassword(before, after),
	}, nil
}

func decodeObject(kind string, raw []byte) (client.Object, error) {
	object := newObject(kind)
	if len(raw) == 0 {
		return object, nil
	}

	if err := json.Unmarshal(raw, object); err != nil {
		return nil, err
	}

	return object, nil
}

func bringsEncryptedPassword(before, after client.Object) bool {
	claim, isClusterClaim := after.(*claimv1.ClusterClaim)
	if !isClusterClaim {
		return false
	}

	password := claim.Spec.VSphere.Password
	storedPassword := before.(*claimv1.ClusterClaim).Spec.VSphere.Password

	return seal.IsEncrypted(password) && password != storedPassword
}

func (c *change) user() string {
	return c.UserInfo.Username
}

func (c *change) creates() bool {
	return c.Operation == admissionv1.Create
}

func (c *change) writesStatus() bool {
	return c.SubResource != ""
}

func (c *change) removesFinalizer(finalizer string) bool {
	return controllerutil.ContainsFinalizer(c.before, finalizer) && !controllerutil.ContainsFinalizer(c.after, finalizer)
}

// keepAnnotations undoes whatever the write does to the named annotations. Refusing the write instead would break
// `kubectl replace`, whose manifest lacks them.
func (c *change) keepAnnotations(names ...string) {
	annotations := map[string]string{}
	maps.Copy(annotations, c.after.GetAnnotations())

	for _, name := range names {
		delete(annotations, name)

		if stored := c.before.GetAnnotations()[name]; stored != "" {
			annotations[name] = stored
		}
	}

	c.after.SetAnnotations(annotations)
}
