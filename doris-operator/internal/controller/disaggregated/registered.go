package disaggregated

import (
	"cmp"
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

func tokenSecret(cluster string) string { return cluster + "-" + short + "-token" }

// describeRegistered is for the shape with disMS, whose nodes join through the meta service.
func (d describer) describeRegistered(ctx context.Context) {
	spec := d.resource.Spec
	d.Begin(short, doris.Registered)

	d.extra.endpoint, d.extra.token = metaservice.Access(ctx, d.Resolver, "spec.disMS", client.ObjectKey{
		Namespace: cmp.Or(spec.DisMS.Namespace, d.resource.Namespace),
		Name:      spec.DisMS.Name,
	})

	d.readInstance(ctx)

	feSpec := ptr.Deref(spec.FeSpec, disaggregatedv1.FeSpec{})
	fe := d.complete(ctx, d.single(doris.FE, "fe", "spec.feSpec"), feSpec.GroupSpec)
	fe.Storage = feSpec.Storage
	d.register(&fe, metaclient.Frontends)
	d.Add(ctx, fe)

	for i, entry := range spec.ComputeClusters {
		name := string(entry.Name)
		field := clusterspec.Item("spec.computeClusters", i)
		id := cmp.Or(entry.ClusterID, strings.ReplaceAll(d.resource.Namespace+"_"+setName(d.resource.Name, name), "-", "_"))
		if len(id) > validation.LabelValueMaxLength {
			d.Refuse(field+".clusterId", "is missing, and %s is too long to stand in. Give one", id)
		}

		for _, other := range d.extra.compute {
			if other.clusterID == id {
				d.Refuse(field+".clusterId", "%s is that of %s too. Give each its own", id, other.name)
			}
		}

		g := d.complete(ctx, d.compute(name, field, clusterIDLabel, id), entry.GroupSpec)
		g.Backend = entry.Backend
		g.Storage = entry.Storage
		d.register(&g, metaclient.ClusterRef{ID: id, Name: name})
		d.Add(ctx, g)

		d.extra.compute = append(d.extra.compute, computeGroup{
			set:       g.Name,
			service:   g.Service.Name,
			name:      name,
			clusterID: id,
		})
	}
}

func (d describer) readInstance(ctx context.Context) {
	const (
		field = "spec.instanceConfigMap"
		key   = "instance.conf"
	)

	name := d.resource.Spec.InstanceConfigMap
	configMap := &corev1.ConfigMap{}
	if !d.Read(ctx, field, d.Here(name), configMap) {
		return
	}

	text, found := clusterspec.ConfigMapData(configMap)[key]
	instance, err := metaclient.ParseInstance(text)
	fe := d.StatefulSet(ctx, setName(d.resource.Name, "fe"))
	switch {
	case !found:
		d.Block(clusterspec.ReasonInvalidReference, field,
			"ConfigMap %s has no key %s. Describe the instance there", name, key)
	case err != nil:
		d.Block(clusterspec.ReasonInvalidReference, field, "the %s of ConfigMap %s is wrong: %v", key, name, err)
	case fe != nil && variable(fe, "INSTANCE_ID") != nodegroup.Var("", instance.ID).Value:
		d.Block(clusterspec.ReasonImmutable, field,
			"this cluster's data is in instance %s, so instance_id cannot change. "+
				"Put it back, or create another cluster", variable(fe, "INSTANCE_ID"))
	default:
		d.extra.instance = instance
		d.extra.founded = fe != nil
	}
}

func (d describer) register(g *nodegroup.Group, cluster metaclient.ClusterRef) {
	instance := d.extra.instance
	g.Env = append(g.Env,
		nodegroup.Var("MS_ENDPOINT", d.extra.endpoint),
		corev1.EnvVar{
			Name: "MS_TOKEN",
			ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: tokenSecret(d.resource.Name)},
				Key:                  nodegroup.TokenKey,
			}},
		},
		nodegroup.Var("INSTANCE_ID", instance.ID), nodegroup.Var("CLOUD_UNIQUE_ID_PRE", "1:"+instance.ID),
		nodegroup.Var("CLUSTER_ID", cluster.ID), nodegroup.Var("CLUSTER_NAME", cluster.Name))

	g.StartEnv = append(g.StartEnv, nodegroup.Var("INSTANCE_NAME", instance.Name))
}

// renderToken keeps the meta service's token out of the pods' specs.
func renderToken(s State) ([]runtime.ApplyConfiguration, error) {
	if s.Cluster.Mode != doris.Registered {
		return nil, nil
	}

	return []runtime.ApplyConfiguration{corev1ac.Secret(tokenSecret(s.Cluster.Name), s.Cluster.Namespace).WithData(map[string][]byte{nodegroup.TokenKey: []byte(s.Extra.token)})}, nil
}
