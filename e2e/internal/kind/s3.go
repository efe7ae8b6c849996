package kind

import (
	"context"
	"debug/elf"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const (
	s3Image = "example.invalid/seaweedfs:local"
	s3Name  = "s3"
	s3Port  = 8333
	// S3Bucket is the one bucket of an S3.
	S3Bucket = "etcd-backups"
)

// S3 is a SeaweedFS server for one spec. It runs on the control plane node, so specs that stop a worker do not
// affect it.
type S3 struct {
	Endpoint string
	// Secret is the content of a Secret with the store's credentials, in the format that Gardener uses.
	Secret map[string]string

	service *corev1.Service
}

// StartS3 starts an S3 in a namespace and creates S3Bucket. It skips the spec if SeaweedFS is not installed.
func StartS3(ctx context.Context, api client.Client, namespace string) S3 {
	GinkgoHelper()

	loadS3Image(ctx, testenv.Program(GinkgoTB(), "weed"))

	meta := metav1.ObjectMeta{Namespace: namespace, Name: s3Name, Labels: map[string]string{"app": s3Name}}
	store := S3{
		Endpoint: "http://" + s3Name + "." + namespace + ".svc",
		Secret: map[string]string{
			"region":          "us-east-1",
			"accessKeyID":     "e2e-key-id",
			"secretAccessKey": "e2e-secret-key",
		},
		service: &corev1.Service{
			ObjectMeta: meta,
			Spec: corev1.ServiceSpec{
				Selector: meta.Labels,
				Ports:    []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromInt32(s3Port)}},
			},
		},
	}

	Expect(api.Create(ctx, store.service)).To(Succeed())
	Expect(api.Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: store.podSpec()})).To(Succeed())
	Kubectl(ctx, namespace, "wait", "pod", s3Name, "--for", "condition=Ready", "--timeout", "3m")

	const createBucket = `echo "s3.bucket.create -name $2" | ` +
		`kubectl -n "$0" exec -i "$1" -- /weed shell -master 127.0.0.1:9333`

	Run(ctx, "bash", "-c", createBucket, namespace, s3Name, S3Bucket)

	return store
}

func (s S3) podSpec() corev1.PodSpec {
	return corev1.PodSpec{
		NodeName:                      controlPlane(),
		TerminationGracePeriodSeconds: new(int64(0)),
		// SeaweedFS would read the Service's variable S3_PORT as one of its own settings.
		EnableServiceLinks: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:   new(true),
			RunAsUser:      new(int64(65532)),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Volumes: []corev1.Volume{{
			Name:         "data",
			VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		}},
		Containers: []corev1.Container{{
			Name:            s3Name,
			Image:           s3Image,
			ImagePullPolicy: corev1.PullNever,
			WorkingDir:      "/tmp",
			Command: []string{
				"/weed", "server", "-s3", "-dir=/tmp", "-ip=127.0.0.1", "-s3.ip.bind=0.0.0.0",
				"-master.peers=none", "-master.telemetry=false",
				"-s3.port.iceberg=0", "-volume.max=100", "-volume.minFreeSpace=0", "-master.volumeSizeLimitMB=1024",
			},
			Env: []corev1.EnvVar{
				{Name: "AWS_ACCESS_KEY_ID", Value: s.Secret["accessKeyID"]},
				{Name: "AWS_SECRET_ACCESS_KEY", Value: s.Secret["secretAccessKey"]},
				{Name: "WEED_MASTER_VOLUME_GROWTH_COPY_1", Value: "1"},
			},
			Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("25m")},
			},
			VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/tmp"}},
			ReadinessProbe: &corev1.Probe{
				PeriodSeconds: 1,
				ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(s3Port)}},
			},
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false),
				Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
}

// loadS3Image builds SeaweedFS's image and loads it onto the control plane node, unless it is already there. There
// is no base image: the program needs only its dynamic loader.
func loadS3Image(ctx context.Context, weed string) {
	GinkgoHelper()

	if _, err := Try(ctx, "docker", "exec", controlPlane(), "crictl", "inspecti", s3Image); err == nil {
		return
	}

	program, err := elf.Open(weed)
	Expect(err).NotTo(HaveOccurred())
	defer program.Close()

	files := []string{weed + ":/weed"}
	if section := program.Section(".interp"); section != nil {
		name, err := section.Data()
		Expect(err).NotTo(HaveOccurred())

		loader := strings.TrimRight(string(name), "\x00")
		files = append(files, loader+":"+loader)
	}

	archive := filepath.Join(GinkgoT().TempDir(), "s3.tar")
	Run(ctx, "mkimage", append([]string{"-tag", s3Image, "-output", archive}, files...)...)
	Run(ctx, "kind", "load", "image-archive", "--name", Name(), "--nodes", controlPlane(), archive)
}

// Freeze suspends the store's process, so that its connections stay open but get no answer.
// It returns a function that resumes the process.
func (s S3) Freeze(ctx context.Context, api client.Client) (resume func(context.Context)) {
	GinkgoHelper()

	// The pod has the same name as the Service.
	pod := &corev1.Pod{}
	Expect(api.Get(ctx, client.ObjectKeyFromObject(s.service), pod)).To(Succeed())

	pid := containerPID(ctx, pod, s3Name)
	signal := func(ctx context.Context, name string) {
		OnNode(ctx, controlPlane(), "sh", "-c", "kill -"+name+" "+pid)
	}

	signal(ctx, "STOP")

	return deferUndo(func(ctx context.Context) { signal(ctx, "CONT") })
}
