package integration_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Every resource under test is called "db". A test gives its spec as YAML, in one or more parts.

const (
	// claimSpec is the field that every persistent volume needs.
	claimSpec = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"
	// largerClaim is a value for that field.
	largerClaim = "{resources: {requests: {storage: 2Gi}}}"

	// newImages upgrades the FEs and the BEs of a DorisCluster.
	newImages = "{feSpec: {image: 'fe:2'}, beSpec: {image: 'be:2'}}"
)

// mergeSpecs merges each YAML into the resource's spec, in order. An item of a list is merged into the item that
// has the same position, and null removes a field.
func mergeSpecs(resource client.Object, specs ...string) {
	for _, spec := range specs {
		if err := yaml.UnmarshalStrict([]byte("spec: "+spec), resource); err != nil {
			panic(fmt.Sprintf("bad spec %s: %v", spec, err))
		}
	}
}

// replicas are the sizes of a DorisCluster's groups.
type replicas struct {
	fe int
	be int
}

// newCluster returns a DorisCluster with volumes for all its data.
func newCluster(size replicas, specs ...string) *dorisCluster {
	resource := newClusterFromSpec(
		fmt.Sprintf(
			"{feSpec: {image: 'fe:1', replicas: %d, persistentVolumes: [{name: meta, %s}]}}", size.fe, claimSpec),
		fmt.Sprintf(
			"{beSpec: {image: 'be:1', replicas: %d, persistentVolumes: [{name: data, %s}]}}", size.be, claimSpec),
	)

	mergeSpecs(resource, specs...)

	return resource
}

// newClusterFromSpec returns a DorisCluster with nothing but the given specs.
func newClusterFromSpec(specs ...string) *dorisCluster {
	resource := &dorisCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	mergeSpecs(resource, specs...)

	return resource
}

// newCloudCluster returns a DorisDisaggregatedCluster with one FE and a meta service of its own.
func newCloudCluster(specs ...string) *disaggregatedCluster {
	const base = `{
		metaService: {image: 'ms:1', replicas: 1, fdb: {address: 'a:b@fdb:4501'}},
		feSpec: {image: 'fe:1', replicas: 1, persistentVolumes: [{` + claimSpec + `}]}}`

	resource := &disaggregatedCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	mergeSpecs(resource, base)
	mergeSpecs(resource, specs...)

	return resource
}

// newRegisteredCluster returns a DorisDisaggregatedCluster with disMS. It needs registeredObjects, and a suite that
// runs their meta service.
func newRegisteredCluster(specs ...string) *disaggregatedCluster {
	const base = `{
		disMS: {name: meta},
		instanceConfigMap: instance,
		feSpec: {image: 'fe:1', replicas: 2, persistentVolume: {` + claimSpec + `}}}`

	resource := &disaggregatedCluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	mergeSpecs(resource, base)
	mergeSpecs(resource, specs...)

	return resource
}

func newMetaService(spec string) *metaService {
	resource := &metaService{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	mergeSpecs(resource, spec)

	return resource
}

// sharedMetaService is the one that newRegisteredCluster names.
func sharedMetaService() *metaService {
	resource := newMetaService("{ms: {image: 'ms:1', replicas: 1}}")
	resource.Name = "meta"

	return resource
}

// registeredObjects are what newRegisteredCluster refers to, and a second ConfigMap with other keys.
func registeredObjects() []client.Object {
	return []client.Object{
		sharedMetaService(),
		instanceConfigMap("instance", "first-key"),
		instanceConfigMap("rotated", "second-key"),
	}
}

// instanceConfigMap describes the instance i1, whose object store has the given secret key.
func instanceConfigMap(name, secretKey string) *corev1.ConfigMap {
	const instance = `{
		"instance_id": "i1", "name": "one", "user_id": "u",
		"vault": {"obj_info": {
			"ak": "id-of-%[1]s", "sk": "%[1]s", "bucket": "b", "prefix": "p", "region": "r", "provider": "S3",
			"endpoint": "s3.example.test", "external_endpoint": "s3.example.test"}}}`

	return configMap(name, data{"instance.conf": fmt.Sprintf(instance, secretKey)})
}

// computeOnlyConfigMap is called "cn", and keeps tablets off the nodes that mount it.
func computeOnlyConfigMap() *corev1.ConfigMap {
	return configMap("cn", data{"be.conf": "be_node_role = computation"})
}

// rootSecret is called "root". It is for spec.rootPasswordSecretRef.
func rootSecret(password string) *corev1.Secret {
	return secret("root", data{"password": password})
}

// loginSecret is called "login". It is for spec.authSecret.
func loginSecret(user, password string) *corev1.Secret {
	return secret("login", data{"username": user, "password": password})
}

// data is the content of a ConfigMap or a Secret.
type data = map[string]string

func configMap(name string, content data) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: content}
}

func secret(name string, content data) *corev1.Secret {
	object := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{}}
	for key, value := range content {
		object.Data[key] = []byte(value)
	}

	return object
}
