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

// Mutate puts a namespace behind a real webhook until the spec ends. It injects an init container and a sidecar
// in front of each new pod's own, and rewrites the images of pods and workloads.
func Mutate(ctx context.Context, api client.Client, namespace string) {
	GinkgoHelper()

	loadInjector(ctx)
	mirrorImages(ctx)

	selector := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
	configuration := injector.Configuration("injector-"+namespace, startInjector(ctx, api), selector)

	Expect(api.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, configuration)).To(Succeed()) })

	const probe = `{"spec": {"securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
		"containers": [{"name": "probe", "image": "probe",
			"securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}}`

	Eventually(ctx, func() (string, error) {
		return Try(ctx, "kubectl", "-n", namespace, "run", "probe", "--image=probe", "--overrides", probe,
			"--dry-run=server", "-o", "yaml")
	}).Should(ContainSubstring(injector.Sidecar))
}

// BeMutated matches a pod that has passed Mutate's webhook, and whose container of that name runs that image.
func BeMutated(container, image string) OmegaMatcher {
	own := And(HaveField("Name", container), HaveField("Image", mirror.Rewrite("Pod", image)))

	return And(
		WithTransform(func(pod *corev1.Pod) string { return pod.Spec.Containers[0].Name }, Equal(injector.Sidecar)),
		HaveField("Spec.Containers", ContainElement(own)),
	)
}

// DemandLimits gives a namespace a LimitRange with a floor of 10m and 128Mi, and a quota that refuses any
// container without limits. It has to come after Mutate.
func DemandLimits(ctx context.Context, api client.Client, namespace string) {
	GinkgoHelper()

	const floor = `{apiVersion: v1, kind: LimitRange, metadata: {namespace: %s, name: floor},
		spec: {limits: [{type: Container, min: {cpu: 10m, memory: 128Mi}}]}}`
	const quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: %s, name: compute},
		spec: {hard: {requests.cpu: "32", requests.memory: 64Gi, limits.cpu: "32", limits.memory: 64Gi}}}`

	Create(ctx, api, fmt.Sprintf(floor, namespace))
	Create(ctx, api, fmt.Sprintf(quota, namespace))

	Run(ctx, "kubectl", "-n", namespace, "wait", "resourcequota/compute", "--for", "jsonpath={.status.used}",
		"--timeout", "2m")
}

func startInjector(ctx context.Context, api client.Client) registrationv1.WebhookClientConfig {
	GinkgoHelper()

	home := Namespace(ctx, api)

	chain, key, err := cert.GenerateSelfSignedCertKey("injector."+home+".svc", nil, nil)
	Expect(err).NotTo(HaveOccurred())

	Expect(api.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "injector"},
		Data:       map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key},
	})).To(Succeed())

	const service = `{apiVersion: v1, kind: Service, metadata: {namespace: %s, name: injector},
		spec: {selector: {app: injector}, ports: [{port: 443, targetPort: 8443}]}}`

	Run(ctx, "kubectl", "-n", home, "wait", "serviceaccount/default", "--for", "create", "--timeout", "2m")
	Create(ctx, api, fmt.Sprintf(service, home))
	Create(ctx, api, fmt.Sprintf(injectorPod, home, controlPlane(), injectorImage))
	Run(ctx, "kubectl", "-n", home, "wait", "pod/injector", "--for", "condition=Ready", "--timeout", "3m")

	return registrationv1.WebhookClientConfig{
		Service:  &registrationv1.ServiceReference{Namespace: home, Name: "injector"},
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

// mirrorImages stands in for the mirror, by giving each image on the nodes its rewritten name too.
func mirrorImages(ctx context.Context) {
	GinkgoHelper()

	const tagPairs = `while [ $# -gt 0 ]; do ctr --namespace k8s.io images tag --force "$1" "$2"; shift 2; done`

	for node := range strings.FieldsSeq(Run(ctx, "kind", "get", "nodes", "--name", Name())) {
		command := []string{"sh", "-ec", tagPairs, "sh"}

		for image := range strings.FieldsSeq(OnNode(ctx, node, "ctr", "--namespace", "k8s.io", "images", "list", "--quiet")) {
			mirrored := mirror.Rewrite("Pod", image)

			if mirrored != image && !strings.Contains(image, "sha256:") {
				command = append(command, image, mirrored)
			}
		}

		OnNode(ctx, node, command...)
	}
}
