package disaggregated

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// describeCloud is for the shape with a meta service of its own, whose nodes join by SQL.
func (d describer) describeCloud(ctx context.Context) {
	spec := d.resource.Spec
	d.Begin(short, doris.Cloud)

	msSpec := ptr.Deref(spec.MetaService, disaggregatedv1.MetaService{})
	d.Cluster.NetworkPolicy = msSpec.NetworkPolicy
	ms := d.complete(ctx, d.single(doris.MetaService, "ms", "spec.metaService"), msSpec.GroupSpec)
	ms.Env = append(ms.Env, nodegroup.Var("FDB_ENDPOINT", d.connectionString(ctx, msSpec.FDB)))
	d.extra.endpoint = fmt.Sprintf("%s.%s:%d", ms.Service.Name, d.resource.Namespace, ms.Settings.Ports[0].Number)
	d.Add(ctx, ms)

	feSpec := ptr.Deref(spec.FeSpec, disaggregatedv1.FeSpec{})
	fe := d.complete(ctx, d.single(doris.FE, "fe", "spec.feSpec"), feSpec.GroupSpec)
	fe.PeerService = fe.Name + "-internal"
	fe.StartEnv = []corev1.EnvVar{nodegroup.Var("ELECT_NUMBER", ptr.Deref(feSpec.ElectionNumber, 1))}
	fe.Env = append(fe.Env, nodegroup.Var("MS_ENDPOINT", d.extra.endpoint), nodegroup.Var("CLUSTER_ID", clusterID(d.resource.Namespace, d.resource.Name)))
	fe.Storage = feSpec.Storage
	fe.GuardResources = feSpec.GuardResources
	fe.Join([]string{fe.Service.Name}, fe.QueryPort)
	d.Add(ctx, fe)

	for i, entry := range spec.ComputeGroups {
		id := string(entry.UniqueID)
		g := d.complete(ctx, d.compute(id, clusterspec.Item("spec.computeGroups", i), uniqueIDLabel, id), entry.GroupSpec)
		g.Service.Name = g.Name + "-external"
		g.Backend = entry.Backend
		g.WorkloadGroups = entry.EnableWorkloadGroup
		g.Env = append(g.Env, nodegroup.Var("COMPUTE_GROUP_NAME", strings.ReplaceAll(id, "-", "_")), nodegroup.Var("HOST_TYPE", "FQDN"))
		g.Storage = entry.Storage
		g.Join([]string{fe.Service.Name}, fe.QueryPort)
		d.Add(ctx, g)
		d.extra.compute = append(d.extra.compute, computeGroup{set: g.Name, service: g.Service.Name, name: id})
	}
}

// clusterID is upstream's, since it is the key to an existing cluster's data.
func clusterID(namespace, name string) int64 {
	const billion = 1_000_000_000
	sum := sha256.Sum256([]byte(namespace + "-" + name))
	number := new(big.Int).SetBytes(sum[:])

	return number.Mod(number, big.NewInt(billion)).Int64() + billion
}

var connectionForm = regexp.MustCompile(`^[\w-]+:\w+@[][\w.:,()-]+$`)

// connectionString takes nothing else from another namespace's ConfigMap, so that no secret can pass for one.
func (d describer) connectionString(ctx context.Context, fdb disaggregatedv1.FDB) string {
	const (
		field = "spec.metaService.fdb"
		key   = "cluster-file"
	)

	ref := ptr.Deref(fdb.ConfigMapNamespaceName, disaggregatedv1.Reference{})
	configMap := &corev1.ConfigMap{}

	if address := strings.TrimSpace(fdb.Address); address != "" {
		if strings.ContainsFunc(address, func(c rune) bool { return unicode.IsSpace(c) || c == '$' }) {
			d.Refuse(field+".address", "must be a connection string, such as NAME:ID@HOST:4501")
		} else if ref.Name != "" {
			d.Ignore(field+".configMapNamespaceName", "address wins")
		}

		return address
	}

	name := client.ObjectKey{Namespace: cmp.Or(ref.Namespace, d.resource.Namespace), Name: ref.Name}
	if !d.Follow(ctx, field+".configMapNamespaceName", name, configMap) {
		return ""
	}

	for line := range strings.Lines(strings.TrimPrefix(string(clusterspec.ConfigMapData(configMap)[key]), "\ufeff")) {
		line = strings.TrimSpace(line)
		if connectionForm.MatchString(line) {
			return line
		}
	}

	d.Block(clusterspec.ReasonInvalidReference, field+".configMapNamespaceName",
		"ConfigMap %s has no connection string, such as NAME:ID@HOST:4501, under the key %s. "+
			"FoundationDB's operator writes it once its cluster has coordinators", name, key)

	return ""
}
