package disaggregated

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
)

const (
	fdbAddressField   = "spec.metaService.fdb.address"
	fdbConfigMapField = "spec.metaService.fdb.configMapNamespaceName"

	// clusterFileKey is where FoundationDB's operator puts the connection string in its ConfigMap.
	clusterFileKey = "cluster-file"
	byteOrderMark  = "\ufeff"
)

// connectionStringPattern matches DESCRIPTION:ID@COORDINATORS.
var connectionStringPattern = regexp.MustCompile(`^[\w-]+:\w+@[][\w.:,()-]+$`)

// resolveConnectionString returns the connection string of the FoundationDB that the meta service uses.
func (r *resolver) resolveConnectionString(ctx context.Context, fdb disaggregatedv1.FDB) string {
	reference := ptr.Deref(fdb.ConfigMapNamespaceName, disaggregatedv1.Reference{})

	address := strings.TrimSpace(fdb.Address)
	if address == "" {
		return r.readConnectionString(ctx, r.keyOf(reference))
	}

	switch {
	case strings.ContainsFunc(address, unicode.IsSpace) || strings.Contains(address, "$"):
		r.Refuse(fdbAddressField, "must be a connection string, such as NAME:ID@HOST:4501")
	case reference.Name != "":
		r.Ignore(fdbConfigMapField, "address takes precedence")
	}

	return address
}

// readConnectionString takes only a line that has the form of a connection string. The ConfigMap may be in another
// namespace, and the result goes into a pod spec, so any other content must not get through.
func (r *resolver) readConnectionString(ctx context.Context, key client.ObjectKey) string {
	configMap := &corev1.ConfigMap{}

	isRead := r.ReadNamespaced(ctx, fdbConfigMapField, key, configMap)
	if !isRead {
		return ""
	}

	clusterFile := string(clusterspec.ConfigMapData(configMap)[clusterFileKey])
	clusterFile = strings.TrimPrefix(clusterFile, byteOrderMark)

	for line := range strings.Lines(clusterFile) {
		line = strings.TrimSpace(line)

		if connectionStringPattern.MatchString(line) {
			return line
		}
	}

	r.Block(clusterspec.ReasonInvalidReference, fdbConfigMapField,
		"ConfigMap %s has no connection string, such as NAME:ID@HOST:4501, under the key %s. "+
			"FoundationDB's operator writes it once its cluster has coordinators", key, clusterFileKey)

	return ""
}

// keyOf uses the resource's namespace for a reference that has none.
func (r *resolver) keyOf(reference disaggregatedv1.Reference) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(reference.Namespace, r.resource.Namespace), Name: reference.Name}
}
