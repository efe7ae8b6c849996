package kitmodel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// Unpullable is an image that the model's kubelet cannot pull.
const Unpullable = "example.invalid/etcd:v3.6.0"

// configVolume is the pod's volume for the ConfigMap with the members' configuration.
const configVolume = "etcd-config-file"

// Model runs modelled members in the pods that the operator renders. It implements testkit.Model.
type Model struct {
	*membermodel.Model

	mu sync.Mutex
	// started are the pods whose init container has finished, by name.
	started map[string]membermodel.Pod
}

// New returns a model with no pods.
func New() *Model {
	return &Model{Model: membermodel.New(), started: map[string]membermodel.Pod{}}
}

// Run gives a pod's containers a turn. It reports whether the pod is ready, or the kubelet's reason why it cannot run.
func (m *Model) Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string) {
	if pod.Spec.Containers[0].Image == Unpullable {
		return false, "ImagePullBackOff"
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if m.started[pod.Name].UID != string(pod.UID) {
		spec, err := runInitContainer(ctx, pod, objects)
		if err != nil {
			return false, "PodInitializing"
		}

		m.started[pod.Name] = spec
		m.Start(spec)
	}

	m.showAnnotations(pod)

	// The model ignores the port.
	report, err := m.Report(ctx, pod.Status.PodIP+":0")
	if err != nil {
		return false, ""
	}

	return report.Serving(), ""
}

// showAnnotations does the work of the downward API. An annotation that is missing or does not parse counts as empty.
func (m *Model) showAnnotations(pod *corev1.Pod) {
	var (
		order   member.Order
		request member.BackupRequest
	)

	_ = json.Unmarshal([]byte(pod.Annotations[member.OrderAnnotation]), &order)
	_ = json.Unmarshal([]byte(pod.Annotations[member.BackupRequestAnnotation]), &request)

	m.Order(string(pod.UID), order)
	m.RequestBackup(string(pod.UID), request)
}

// runInitContainer reads the pod's configuration. Like the real init container, it fails until the ConfigMap holds the
// version that the pod was rendered with.
func runInitContainer(ctx context.Context, pod *corev1.Pod, objects client.Reader) (membermodel.Pod, error) {
	configMap, claim, err := readVolumes(ctx, pod, objects)
	if err != nil {
		return membermodel.Pod{}, err
	}

	etcdFile := []byte(configMap.Data[member.EtcdConfigFile])
	agentFile := []byte(configMap.Data[member.AgentConfigFile])

	if !expectsChecksum(pod, member.Checksum(etcdFile, agentFile)) {
		return membermodel.Pod{}, errors.New("the ConfigMap holds another version")
	}

	var agentConfig member.Config
	if err := yaml.Unmarshal(agentFile, &agentConfig); err != nil {
		return membermodel.Pod{}, fmt.Errorf("parsing %s: %w", member.AgentConfigFile, err)
	}

	var etcdConfig struct {
		Quota int64 `json:"quota-backend-bytes"`
	}

	if err := yaml.Unmarshal(etcdFile, &etcdConfig); err != nil {
		return membermodel.Pod{}, fmt.Errorf("parsing %s: %w", member.EtcdConfigFile, err)
	}

	return membermodel.Pod{
		UID:         string(pod.UID),
		Host:        pod.Status.PodIP,
		Volume:      pod.Name + "/" + string(claim.UID),
		Name:        agentConfig.Name(pod.Name),
		PeerURLs:    agentConfig.PeerURLs(pod.Name),
		Backup:      agentConfig.Backup,
		Version:     images.Version(pod.Spec.Containers[0].Image).String(),
		Quota:       etcdConfig.Quota,
		KeepVersion: agentConfig.KeepVersion,
	}, nil
}

// readVolumes returns the ConfigMap and the claim that the pod mounts.
func readVolumes(
	ctx context.Context, pod *corev1.Pod, objects client.Reader,
) (*corev1.ConfigMap, *corev1.PersistentVolumeClaim, error) {
	configMap := &corev1.ConfigMap{}
	claim := &corev1.PersistentVolumeClaim{}

	for _, volume := range pod.Spec.Volumes {
		if volume.ConfigMap != nil && volume.Name == configVolume {
			key := client.ObjectKey{Namespace: pod.Namespace, Name: volume.ConfigMap.Name}
			if err := objects.Get(ctx, key, configMap); err != nil {
				return nil, nil, fmt.Errorf("reading ConfigMap %s: %w", key.Name, err)
			}
		}

		if volume.PersistentVolumeClaim != nil {
			key := client.ObjectKey{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}
			if err := objects.Get(ctx, key, claim); err != nil {
				return nil, nil, fmt.Errorf("reading claim %s: %w", key.Name, err)
			}
		}
	}

	return configMap, claim, nil
}

// expectsChecksum reports whether the pod's init container waits for the configuration with that checksum.
func expectsChecksum(pod *corev1.Pod, checksum string) bool {
	if len(pod.Spec.InitContainers) == 0 {
		return false
	}

	return slices.Contains(pod.Spec.InitContainers[0].Command, checksum)
}

// Stop ends a pod's containers, as the kubelet would.
func (m *Model) Stop(pod *corev1.Pod) {
	m.Terminate(string(pod.UID))
}

// VolumeOf returns the model's name for the volume of the pod with that name.
func (m *Model) VolumeOf(podName string) string {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.started[podName].Volume
}

// Counted returns a client for the modelled members whose calls to etcd go through the kit. The kit can then count
// each call, crash the operator after it, or lose its reply.
func (m *Model) Counted(outside testkit.Outside) quorum.MemberClient {
	return countedClient{model: m.Model, outside: outside}
}

type countedClient struct {
	model   *membermodel.Model
	outside testkit.Outside
}

func (c countedClient) Report(ctx context.Context, address string) (member.Report, error) {
	return c.model.Report(ctx, address)
}

func (c countedClient) Change(ctx context.Context, server quorum.Server, step quorum.Step) error {
	effect := fmt.Sprintf("%s %d", step.Verb, step.Ordinal)

	return c.outside(effect, func() error { return c.model.Change(ctx, server, step) })
}
