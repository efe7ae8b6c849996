package kind

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/mirror"
	"github.com/quartet-operators/quartet/shared/testkit/injector"
)

const injectorImage = "example.invalid/injector:1"

const injectorPod = `
apiVersion: v1
kind: Pod
metadata: {namespace: %[1]s, name: injector, labels: {app: injector}}
spec:
  nodeName: %[2]s
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: tls, secret: {secretName: injector}}]
  containers:
    - name: injector
      image: %[3]s
      args: [serve]
      env: [{name: IMAGE, value: "%[3]s"}]
      resources: {requests: {cpu: 50m}}
      volumeMounts: [{name: tls, mountPath: /tls}]
      readinessProbe: {tcpSocket: {port: 8443}, periodSeconds: 1}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`

const injectorService = `
apiVersion: v1
kind: Service
metadata: {namespace: %s, name: injector}
spec:
  selector: {app: injector}
  ports: [{port: 443, targetPort: 8443}]
`

// probeOverrides let `kubectl run` create a pod in a namespace that admits only restricted pods.
const probeOverrides = `{"spec": {
	"securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
	"containers": [{
		"name": "probe",
		"image": "probe",
		"securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}
	}]
}}`

const limitRange = `
apiVersion: v1
kind: LimitRange
metadata: {namespace: %s, name: floor}
spec:
  limits:
    - type: Container
      min: {cpu: 10m, memory: 128Mi}
`

const resourceQuota = `
apiVersion: v1
kind: ResourceQuota
metadata: {namespace: %s, name: compute}
spec:
  hard: {requests.cpu: "32", requests.memory: 64Gi, limits.cpu: "32", limits.memory: 64Gi}
`

// MutatePods registers a real mutating webhook for a namespace until the spec ends. The webhook puts an init
// container and a sidecar in front of each new pod's own containers, and rewrites the images of pods and workloads.
func MutatePods(ctx context.Context, api client.Client, namespace string) {
	GinkgoHelper()

	loadInjector(ctx)
	mirrorImages(ctx)

	selector := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
	webhook := startInjector(ctx, api)
	configuration := injector.Configuration("injector-"+namespace, webhook, selector)

	Expect(api.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, configuration)).To(Succeed()) })

	// The API server takes a moment to start calling a new webhook.
	Eventually(ctx, func() (string, error) {
		return TryKubectl(ctx, namespace, "run", "probe", "--image=probe", "--overrides", probeOverrides,
			"--dry-run=server", "-o", "yaml")
	}).Should(ContainSubstring(injector.Sidecar))
}

// BeMutated matches a pod that has passed the webhook of MutatePods, and whose container of that name runs the
// mirror's copy of that image.
func BeMutated(container, image string) OmegaMatcher {
	firstContainer := func(pod *corev1.Pod) string { return pod.Spec.Containers[0].Name }
	mirrored := And(HaveField("Name", container), HaveField("Image", mirror.Rewrite("Pod", image)))

	return And(
		WithTransform(firstContainer, Equal(injector.Sidecar)),
		HaveField("Spec.Containers", ContainElement(mirrored)),
	)
}

// RequireLimits gives a namespace a LimitRange with a minimum of 10m and 128Mi, and a quota that refuses any
// container without limits. Call it after MutatePods, whose probe pod has no limits.
func RequireLimits(ctx context.Context, api client.Client, namespace string) {
	GinkgoHelper()

	Create(ctx, api, fmt.Sprintf(limitRange, namespace))
	Create(ctx, api, fmt.Sprintf(resourceQuota, namespace))

	Kubectl(ctx, namespace, "wait", "resourcequota/compute", "--for", "jsonpath={.status.used}",
		"--timeout", "2m")
}

// startInjector runs the webhook's server in a namespace of its own, and returns how the API server reaches it.
func startInjector(ctx context.Context, api client.Client) registrationv1.WebhookClientConfig {
	GinkgoHelper()

	namespace := CreateNamespace(ctx, api)

	chain, key, err := cert.GenerateSelfSignedCertKey("injector."+namespace+".svc", nil, nil)
	Expect(err).NotTo(HaveOccurred())

	Expect(api.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "injector"},
		Data:       map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key},
	})).To(Succeed())

	Kubectl(ctx, namespace, "wait", "serviceaccount/default", "--for", "create", "--timeout", "2m")
	Create(ctx, api, fmt.Sprintf(injectorService, namespace))
	Create(ctx, api, fmt.Sprintf(injectorPod, namespace, controlPlane(), injectorImage))
	Kubectl(ctx, namespace, "wait", "pod/injector", "--for", "condition=Ready", "--timeout", "3m")

	return registrationv1.WebhookClientConfig{
		Service:  &registrationv1.ServiceReference{Namespace: namespace, Name: "injector"},
		CABundle: chain,
	}
}

func loadInjector(ctx context.Context) {
	GinkgoHelper()

	archive := filepath.Join(GinkgoT().TempDir(), "injector.tar")
	program := Path(".cache", "e2e", "injector")

	Run(ctx, "mkimage", "-tag", injectorImage, "-user", "65532", "-entrypoint", "/injector",
		"-output", archive, program+":/injector")
	Run(ctx, "kind", "load", "image-archive", "--name", Name(), archive)
}

// mirrorImages stands in for a registry mirror: it tags each image on the nodes with its rewritten name too.
func mirrorImages(ctx context.Context) {
	GinkgoHelper()

	const tagPairs = `while [ $# -gt 0 ]; do ctr --namespace k8s.io images tag --force "$1" "$2"; shift 2; done`

	for _, node := range nodeNames(ctx) {
		images := OnNode(ctx, node, "ctr", "--namespace", "k8s.io", "images", "list", "--quiet")
		command := []string{"sh", "-ec", tagPairs, "sh"}

		for image := range strings.FieldsSeq(images) {
			mirrored := mirror.Rewrite("Pod", image)
			isDigest := strings.Contains(image, "sha256:")

			if mirrored != image && !isDigest {
				command = append(command, image, mirrored)
			}
		}

		OnNode(ctx, node, command...)
	}
}
