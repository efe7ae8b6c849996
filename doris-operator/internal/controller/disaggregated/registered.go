package disaggregated

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// The operator reads these variables back from existing StatefulSets.
const (
	instanceIDVariable  = "INSTANCE_ID"
	clusterNameVariable = "CLUSTER_NAME"
)

// resolveRegistered resolves the shape with spec.disMS, whose nodes register with a shared meta service.
func (r *resolver) resolveRegistered(ctx context.Context) {
	spec := r.resource.Spec
	r.Cluster.Mode = doris.Registered

	access := metaservice.ResolveAccess(ctx, r.Resolver, "spec.disMS", r.keyOf(*spec.DisMS))
	r.details.metaServiceEndpoint = access.Endpoint
	r.details.metaServiceToken = access.Token

	r.readInstance(ctx)
	r.addRegisteredFrontends(ctx, ptr.Deref(spec.FeSpec, disaggregatedv1.FeSpec{}))

	for i, computeSpec := range spec.ComputeClusters {
		r.addComputeCluster(ctx, clusterspec.ItemField("spec.computeClusters", i), computeSpec)
	}
}

// readInstance reads the description of the cluster's instance from spec.instanceConfigMap.
func (r *resolver) readInstance(ctx context.Context) {
	const (
		field = "spec.instanceConfigMap"
		key   = "instance.conf"
	)

	name := r.resource.Spec.InstanceConfigMap
	configMap := &corev1.ConfigMap{}

	isRead := r.Read(ctx, field, r.LocalKey(name), configMap)
	if !isRead {
		return
	}

	text, found := clusterspec.ConfigMapData(configMap)[key]
	if !found {
		r.Block(clusterspec.ReasonInvalidReference, field,
			"ConfigMap %s has no key %s. Describe the instance there", name, key)

		return
	}

	instance, err := metaclient.ParseInstance(text)
	if err != nil {
		r.Block(clusterspec.ReasonInvalidReference, field, "the %s of ConfigMap %s is wrong: %v", key, name, err)
		return
	}

	frontends := r.StatefulSet(ctx, statefulSetName(r.resource.Name, typeFrontend))
	if frontends != nil {
		currentID := envValue(frontends, instanceIDVariable)

		if currentID != nodegroup.EscapeEnvValue(instance.ID) {
			r.Block(clusterspec.ReasonImmutable, field,
				"this cluster's data is in instance %s, so instance_id cannot change. "+
					"Put it back, or create another cluster", currentID)

			return
		}
	}

	r.details.instance = instance
	r.details.isFounded = frontends != nil
}

func (r *resolver) addRegisteredFrontends(ctx context.Context, spec disaggregatedv1.FeSpec) {
	group := r.newFrontendGroup()
	r.applyGroupSpec(ctx, &group, spec.GroupSpec)

	group.Storage = spec.Storage
	r.addRegistrationEnv(&group, metaclient.Frontends)

	r.AddGroup(ctx, group)
}

func (r *resolver) addComputeCluster(ctx context.Context, field string, spec disaggregatedv1.ComputeCluster) {
	name := string(spec.Name)

	clusterID := spec.ClusterID
	if clusterID == "" {
		clusterID = r.defaultClusterID(name)
	}

	r.checkClusterID(field+".clusterId", clusterID)

	group := r.newComputeGroup(name, field, clusterIDLabel, clusterID)
	r.applyGroupSpec(ctx, &group, spec.GroupSpec)

	group.Storage = spec.Storage
	group.Backend = spec.Backend
	r.addRegistrationEnv(&group, metaclient.ClusterRef{ID: clusterID, Name: name})

	r.AddGroup(ctx, group)

	r.details.computeGroups = append(r.details.computeGroups, computeGroup{
		name:        name,
		clusterID:   clusterID,
		statefulSet: group.Name,
		service:     group.Service.Name,
	})
}

// defaultClusterID returns NAMESPACE_STATEFULSET, with underscores for hyphens.
func (r *resolver) defaultClusterID(name string) string {
	id := r.resource.Namespace + "_" + statefulSetName(r.resource.Name, name)

	return strings.ReplaceAll(id, "-", "_")
}

func (r *resolver) checkClusterID(field, clusterID string) {
	// The ID goes into a label. The CRD limits the length of one that is given, so this can only be the default.
	if len(clusterID) > validation.LabelValueMaxLength {
		r.Refuse(field, "is missing, and the default %s is too long. Give a shorter one", clusterID)
	}

	for _, other := range r.details.computeGroups {
		if other.clusterID == clusterID {
			r.Refuse(field, "%s is also the ID of %s. Give each compute cluster its own", clusterID, other.name)
		}
	}
}

// addRegistrationEnv gives a group the variables with which its entry point adds a node to the given cluster of the
// instance.
func (r *resolver) addRegistrationEnv(group *nodegroup.Group, cluster metaclient.ClusterRef) {
	instance := r.details.instance

	token := corev1.EnvVar{
		Name: "MS_TOKEN",
		ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: tokenSecretName(r.Cluster)},
				Key:                  nodegroup.TokenKey,
			},
		},
	}

	group.Env = append(group.Env,
		nodegroup.EnvVar("MS_ENDPOINT", r.details.metaServiceEndpoint),
		token,
		nodegroup.EnvVar(instanceIDVariable, instance.ID),
		nodegroup.EnvVar("CLOUD_UNIQUE_ID_PRE", "1:"+instance.ID),
		nodegroup.EnvVar("CLUSTER_ID", cluster.ID),
		nodegroup.EnvVar(clusterNameVariable, cluster.Name),
	)

	group.StartEnv = append(group.StartEnv, nodegroup.EnvVar("INSTANCE_NAME", instance.Name))
}
