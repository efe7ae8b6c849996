package metaservice

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	defaultVersion = "7.1.38"
	// fdbLabel is upstream's, and the only sign of whom it made a FoundationDBCluster for.
	fdbLabel = "disaggregated.metaservice.doris.com/name"
)

// fdbKind is retained, since it holds the metadata of every cluster that uses it. What its own operator or an
// administrator adds to it stays.
var fdbKind = component.Kind{
	Object:            emptyFDB(),
	Optional:          true,
	Retain:            true,
	KeepForeignFields: true,
	TakeOverIf: func(existing, resource client.Object) bool {
		return existing.GetLabels()[fdbLabel] == resource.GetName()
	},
}

type fields = map[string]any

func fdbName(resource string) string { return resource + "-foundationdb" }

func emptyFDB() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fields{
		"apiVersion": "apps.foundationdb.org/v1beta2",
		"kind":       "FoundationDBCluster",
	}}
}

// completeFDB raises a limit to its request, which upstream's own example needs for its pods to be created.
func completeFDB(r *clusterspec.Resolver, given *metaservicev1.FoundationDB) metaservicev1.FoundationDB {
	fdb := cmp.Or(given.DeepCopy(), &metaservicev1.FoundationDB{})
	for _, name := range pods.AboveLimits(fdb.ResourceRequirements) {
		r.Warn("spec.fdb.limits."+string(name), "is less than the request, and is raised to it")
		fdb.Limits[name] = fdb.Requests[name]
	}

	return *fdb
}

var versionInTag = regexp.MustCompile(`^\d+\.\d+\.\d+`)

func renderFDB(s State) ([]runtime.ApplyConfiguration, error) {
	fdb := s.Extra.fdb
	process := fields{"podTemplate": s.Extra.pods.template(s.Extra.fdb, s.PullSecrets)}
	if template := fdb.VolumeClaimTemplate; template != nil {
		template = template.DeepCopy()
		template.Status, process["volumeClaimTemplate"] = nil, template
	}

	_, tag := splitImage(fdb.Image)
	spec := fields{
		"version":       cmp.Or(versionInTag.FindString(tag), defaultVersion),
		"processCounts": fields{"log": 2, "storage": 2, "cluster_controller": 1, "stateless": -1},
		"processes":     fields{"general": process},
		// Pods change their addresses, and the meta service is given the connection string only as it starts.
		"routing":                  fields{"useDNSInClusterFile": true},
		"useExplicitListenAddress": true,
	}

	if imageType := chooseImageType(fdb, s.Extra.imageType); imageType != "" {
		spec["imageType"] = imageType
	}

	for container, image := range map[string]string{"mainContainer": fdb.Image, "sidecarContainer": fdb.SidecarImage} {
		if base, tag := splitImage(image); tag != "" {
			spec[container] = fields{"imageConfigs": []fields{{"baseImage": base, "tag": tag}}}
		} else if base != "" {
			spec[container] = fields{"imageConfigs": []fields{{"baseImage": base}}}
		}
	}

	object := emptyFDB()
	object.Object["spec"] = spec
	object.Object["metadata"] = metav1.ObjectMeta{
		Namespace: s.Cluster.Namespace,
		Name:      fdbName(s.Cluster.Name),
		Labels:    map[string]string{fdbLabel: s.Cluster.Name},
	}

	// An unstructured object may hold only what JSON decodes to.
	text, err := json.Marshal(object.Object)
	if err == nil {
		err = object.UnmarshalJSON(text)
	}

	return []runtime.ApplyConfiguration{client.ApplyConfigurationFromUnstructured(object)}, err
}

// chooseImageType follows the given images, which start only as their own type. FoundationDB's CRD fills in a
// default wherever it has the field, and one from before June 2024 refuses it, so an empty one stays empty.
func chooseImageType(fdb metaservicev1.FoundationDB, live string) string {
	switch {
	case live == "":
		return ""
	case strings.Contains(fdb.Image, "fdb-kubernetes-monitor"):
		return "unified"
	case fdb.Image != "" || fdb.SidecarImage != "":
		return "split"
	}

	// Its operator picks images for either type, and changing the type would replace every pod.
	return live
}

// splitImage leaves a digest with the tag, and a registry's port with the base.
func splitImage(image string) (base, tag string) {
	nameAt := strings.LastIndex(image, "/") + 1
	name, tag, _ := strings.Cut(image[nameAt:], ":")

	return image[:nameAt] + name, tag
}

func fdbReady(s State, _ []client.Object) outcome.Outcome {
	if !s.Extra.available {
		return outcome.Waiting("FoundationDBUnavailable", "waiting for FoundationDBCluster %s to be available. "+
			"If it has no status, see that FoundationDB's operator runs, and watches this namespace. "+
			"If it lacks pods, that operator's log says why", fdbName(s.Cluster.Name))
	}

	return outcome.Done()
}
