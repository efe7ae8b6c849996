package share

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// Operator is the provider's name.
const Operator = "storage-provider"

// The keys of a share's Secret, which has the share's name.
const (
	ProvisionerID  = "provisionerID"
	ProvisionerKey = "provisionerKey"
	NodeID         = "nodeID"
	NodeKey        = "nodeKey"
)

const provisionerSuffix = "-provisioner"

// Name is that of a claim's share, in Kubernetes and in Ceph. It holds nothing that a client has chosen.
func Name(tenant, claim string) string {
	return fmt.Sprintf("share-%.10x", sha256.Sum256([]byte(tenant+"/"+claim)))
}

// UserNames are Ceph's for one generation of keys. They go by the ticket too, so that an earlier holder's keys
// never work again.
func UserNames(share, ticketID string, generation int32) (provisioner, node string) {
	stem := fmt.Sprintf("%s-%.4x-%d", share, sha256.Sum256([]byte(ticketID)), generation)
	return stem + provisionerSuffix, stem + "-node"
}

var userPattern = regexp.MustCompile(`^(.+-[0-9a-f]{8})-([0-9]+)-[a-z]+$`)

// splitUser returns the part of a user's name that stands for its share and ticket, and its generation.
func splitUser(name string) (ticket string, generation int) {
	parts := userPattern.FindStringSubmatch(name)
	if parts == nil {
		return "", 0
	}

	generation, _ = strconv.Atoi(parts[2])

	return parts[1], generation
}

// ListForConsumer returns a consumer's shares.
func ListForConsumer(ctx context.Context, reader client.Reader, consumer *storage.StorageConsumer) ([]storage.StorageShare, error) {
	var all storage.StorageShareList
	err := reader.List(ctx, &all, client.InNamespace(consumer.Namespace))
	slices.SortFunc(all.Items, func(a, b storage.StorageShare) int { return strings.Compare(a.Name, b.Name) })

	return slices.DeleteFunc(all.Items, func(s storage.StorageShare) bool {
		return s.Spec.Consumer != consumer.Name || s.Spec.Tenant != consumer.Spec.Tenant
	}), err
}
