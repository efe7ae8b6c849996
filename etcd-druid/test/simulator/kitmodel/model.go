// Package kitmodel is the test kit's model of the members in an Etcd's pods, for tests only.
package kitmodel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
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

// Model runs modelled members in the pods that the operator renders.
type Model struct {
	*membermodel.Model

	mu sync.Mutex
	// started are the pods whose init container has finished, by name.
	started map[string]membermodel.Pod
}

// New returns a model with no pods.
func New() *Model { return &Model{Model: membermodel.New(), started: map[string]membermodel.Pod{}} }

func (m *Model) Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string) {
	if pod.Spec.Containers[0].Image == Unpullable {
		return false, "ImagePullBackOff"
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if m.started[pod.Name].UID != string(pod.UID) {
		spec, err := install(ctx, pod, objects)
		if err != nil {
			return false, "PodInitializing"
		}

		m.started[pod.Name] = spec
		m.Start(spec)
	}

	var order member.Order
	_ = json.Unmarshal([]byte(pod.Annotations[member.OrderAnnotation]), &order)
	m.Order(string(pod.UID), order)
	var request member.BackupRequest
	_ = json.Unmarshal([]byte(pod.Annotations[member.BackupRequestAnnotation]), &request)
	m.Ask(string(pod.UID), request)
	report, err := m.Report(ctx, pod.Status.PodIP+":0")

	return err == nil && report.Serving(), ""
}

// install does what the init container does: it waits for the configuration that the pod was rendered with.
func install(ctx context.Context, pod *corev1.Pod, objects client.Reader) (membermodel.Pod, error) {
	var files corev1.ConfigMap
	var claim corev1.PersistentVolumeClaim
	var failures []error
	for _, volume := range pod.Spec.Volumes {
		if volume.ConfigMap != nil && volume.Name == "etcd-config-file" {
			failures = append(failures, objects.Get(ctx, client.ObjectKey{
				Namespace: pod.Namespace,
				Name:      volume.ConfigMap.Name,
			}, &files))
		} else if volume.PersistentVolumeClaim != nil {
			failures = append(failures, objects.Get(ctx, client.ObjectKey{
				Namespace: pod.Namespace,
				Name:      volume.PersistentVolumeClaim.ClaimName,
			}, &claim))
		}
	}

	agentFile := []byte(files.Data[member.AgentConfigFile])
	if len(pod.Spec.InitContainers) == 0 || !slices.Contains(pod.Spec.InitContainers[0].Command, member.Checksum([]byte(files.Data[member.EtcdConfigFile]), agentFile)) {
		failures = append(failures, errors.New("the ConfigMap holds another version"))
	}

	var config member.Config
	var shared struct {
		Quota int64 `json:"quota-backend-bytes"`
	}
	failures = append(failures, yaml.Unmarshal(agentFile, &config), yaml.Unmarshal([]byte(files.Data[member.EtcdConfigFile]), &shared))

	return membermodel.Pod{
		UID:         string(pod.UID),
		Host:        pod.Status.PodIP,
		Volume:      pod.Name + "/" + string(claim.UID),
		Name:        config.Name(pod.Name),
		PeerURLs:    config.PeerURLs(pod.Name),
		Backup:      config.Backup,
		Version:     images.Version(pod.Spec.Containers[0].Image).String(),
		Quota:       shared.Quota,
		KeepVersion: config.KeepVersion,
	}, errors.Join(failures...)
}

func (m *Model) Stop(pod *corev1.Pod) { m.Terminate(string(pod.UID)) }

// Check holds the operator to its promises: no second cluster, no member without a pod, no restart that
// costs the quorum, and no deleted claim.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	var pods corev1.PodList
	var sets appsv1.StatefulSetList
	var claims corev1.PersistentVolumeClaimList
	if err := errors.Join(m.Harm(), objects.List(ctx, &pods), objects.List(ctx, &sets), objects.List(ctx, &claims)); err != nil {
		return err
	}

	voters, up := m.Voters()
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.DeletionTimestamp != nil {
			m.Stop(pod)

			if _, left := m.Voters(); voters >= 3 && left < up && left < voters-1 {
				return fmt.Errorf("restarting pod %s leaves %d of %d voters up", pod.Name, left, voters)
			}
		}
	}

	for _, set := range sets.Items {
		for _, peer := range m.Members() {
			for ordinal := int(*set.Spec.Replicas); ordinal > 0 && ordinal < len(m.Members())+len(claims.Items); ordinal++ {
				if strings.Contains(strings.Join(peer.PeerURLs, " "), fmt.Sprintf("//%s-%d.", set.Name, ordinal)) {
					return fmt.Errorf(
						"member %d is still listed, and the StatefulSet has %d replicas",
						ordinal, *set.Spec.Replicas)
				}
			}
		}
	}

	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			return fmt.Errorf("claim %s has been deleted", claim.Name)
		}
	}

	return nil
}

// VolumeOf names the volume that a pod runs on.
func (m *Model) VolumeOf(pod string) string {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.started[pod].Volume
}

// Counted lets the kit see the operator's calls to etcd.
func (m *Model) Counted(outside testkit.Outside) quorum.Members {
	return countedMembers{Members: m, outside: outside}
}

type countedMembers struct {
	quorum.Members
	outside testkit.Outside
}

func (c countedMembers) Change(ctx context.Context, server quorum.Server, step quorum.Step) error {
	return c.outside(fmt.Sprint(step.Verb, " ", step.Ordinal), func() error { return c.Members.Change(ctx, server, step) })
}
