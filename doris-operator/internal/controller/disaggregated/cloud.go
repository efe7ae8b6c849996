package disaggregated

import (
	"context"
	"crypto/sha256"
	"math/big"
	"strings"

	"k8s.io/utils/ptr"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

const defaultElectionNumber = 1

// resolveCloud resolves the shape with spec.metaService, whose nodes join by SQL.
func (r *resolver) resolveCloud(ctx context.Context) {
	spec := r.resource.Spec
	r.Cluster.Mode = doris.Cloud

	r.addMetaService(ctx, ptr.Deref(spec.MetaService, disaggregatedv1.MetaService{}))
	r.addCloudFrontends(ctx, ptr.Deref(spec.FeSpec, disaggregatedv1.FeSpec{}))

	for i, computeSpec := range spec.ComputeGroups {
		r.addComputeGroup(ctx, clusterspec.ItemField("spec.computeGroups", i), computeSpec)
	}
}

func (r *resolver) addMetaService(ctx context.Context, spec disaggregatedv1.MetaService) {
	group := r.newFixedGroup(doris.MetaService, typeMetaService, "spec.metaService")
	r.applyGroupSpec(ctx, &group, spec.GroupSpec)

	connectionString := r.resolveConnectionString(ctx, spec.FDB)
	group.Env = append(group.Env, nodegroup.EnvVar("FDB_ENDPOINT", connectionString))

	r.AddGroup(ctx, group)

	r.Cluster.NetworkPolicy = spec.NetworkPolicy
	r.details.metaServiceEndpoint = group.MetaServiceEndpoint()
}

func (r *resolver) addCloudFrontends(ctx context.Context, spec disaggregatedv1.FeSpec) {
	group := r.newFrontendGroup()
	r.applyGroupSpec(ctx, &group, spec.GroupSpec)

	group.PeerService = group.Name + "-internal"
	group.Storage = spec.Storage
	group.GuardResources = spec.GuardResources

	followers := ptr.Deref(spec.ElectionNumber, defaultElectionNumber)
	group.StartEnv = append(group.StartEnv, nodegroup.EnvVar("ELECT_NUMBER", followers))

	group.Env = append(group.Env,
		nodegroup.EnvVar("MS_ENDPOINT", r.details.metaServiceEndpoint),
		nodegroup.EnvVar("CLUSTER_ID", cloudClusterID(r.resource.Namespace, r.resource.Name)),
	)
	group.JoinFEs([]string{group.Service.Name}, group.QueryPort)

	r.AddGroup(ctx, group)
}

func (r *resolver) addComputeGroup(ctx context.Context, field string, spec disaggregatedv1.ComputeGroup) {
	uniqueID := string(spec.UniqueID)

	group := r.newComputeGroup(uniqueID, field, uniqueIDLabel, uniqueID)
	r.applyGroupSpec(ctx, &group, spec.GroupSpec)

	group.Service.Name = group.Name + "-external"
	group.Storage = spec.Storage
	group.Backend = spec.Backend
	group.WorkloadGroups = spec.EnableWorkloadGroup

	nameInDoris := strings.ReplaceAll(uniqueID, "-", "_")
	group.Env = append(group.Env,
		nodegroup.EnvVar("COMPUTE_GROUP_NAME", nameInDoris),
		nodegroup.EnvVar("HOST_TYPE", "FQDN"),
	)

	frontends := r.Cluster.FE()
	group.JoinFEs([]string{frontends.Service.Name}, frontends.QueryPort)

	r.AddGroup(ctx, group)

	r.details.computeGroups = append(r.details.computeGroups, computeGroup{
		name:        uniqueID,
		statefulSet: group.Name,
		service:     group.Service.Name,
	})
}

// cloudClusterID returns a number of ten digits that starts with 1. It must equal the one that Apache's operator
// computes, because the meta service finds an existing cluster's data by it.
func cloudClusterID(namespace, name string) int64 {
	const billion = 1_000_000_000

	sum := sha256.Sum256([]byte(namespace + "-" + name))
	number := new(big.Int).SetBytes(sum[:])
	lastNineDigits := new(big.Int).Mod(number, big.NewInt(billion))

	return billion + lastNineDigits.Int64()
}
