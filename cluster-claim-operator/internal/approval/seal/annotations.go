package seal

import (
	"errors"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
)

// The annotations that hold records. The webhook lets only the operator change them.
const (
	// RequestAnnotation holds the Request of a claim.
	RequestAnnotation = "claims.quartet.dev/request"
	// GrantAnnotation holds the Grant of a ClusterManager, and the Approval of a claim that has been carried out.
	GrantAnnotation = "claims.quartet.dev/decision"
	// EncryptedAnnotation is on a ClusterManager. It names the generation that only encrypted the passwords.
	EncryptedAnnotation = "claims.quartet.dev/encrypted-in"
)

var (
	requestRecord  = component.Record[Request]{Key: RequestAnnotation}
	grantRecord    = component.Record[Grant]{Key: GrantAnnotation}
	approvalRecord = component.Record[Approval]{Key: GrantAnnotation}
)

// CheckFormat returns an error if a later release has written a record of a claim or a ClusterManager. The other
// functions read such a record as missing, which must not lead to a second cluster, or to a new record in its place.
func CheckFormat(object client.Object) error {
	_, err := requestRecord.Read(object, object.GetAnnotations())
	if errors.Is(err, component.ErrNewerRecord) {
		return err
	}

	// This covers a claim's Approval too, which has the same annotation and is a part of Grant.
	_, err = grantRecord.Read(object, object.GetAnnotations())
	if errors.Is(err, component.ErrNewerRecord) {
		return err
	}

	return nil
}

// readRecord returns nil if the annotation is missing or cannot be read. A damaged record proves nothing, so it is
// treated like one with a wrong seal, and not as a failure.
func readRecord[T any](record component.Record[T], object client.Object) *T {
	value, err := record.Read(object, object.GetAnnotations())
	if err != nil {
		return nil
	}

	return value
}

// setAnnotations changes only the object in memory.
func setAnnotations(object client.Object, annotations map[string]string) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), annotations))
}
