package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	pageKey     = "index.html"
	serverImage = "nginxinc/nginx-unprivileged:1.27"
)

// state is all that the steps know.
type state struct {
	*api.Website
	page string
	// problem is why there is no page.
	problem error
}

func websites() component.Definition[*api.Website, state] {
	return component.Definition[*api.Website, state]{
		Operator:   name,
		Finalizer:  "example.quartet.dev/website",
		New:        func() *api.Website { return &api.Website{} },
		Observe:    observe,
		Review:     func(s state) ([]string, error) { return nil, s.problem },
		References: []client.Object{&corev1.ConfigMap{}},
		Registry: component.Registry[state]{
			component.Action[state]{Name: "source", Run: requirePage},
			component.Component[state]{
				Name:   "page",
				Needs:  []string{"source"},
				Owns:   []component.Kind{{Object: &corev1.ConfigMap{}}},
				Render: renderPage,
			},
			component.Component[state]{
				Name:   "servers",
				Needs:  []string{"page"},
				Owns:   []component.Kind{{Object: &appsv1.Deployment{}}},
				Render: renderServers,
				Ready:  serversReady,
			},
			component.Component[state]{
				Name:   "service",
				Owns:   []component.Kind{{Object: &corev1.Service{}}},
				Render: renderService,
			},
		},
	}
}

func observe(ctx context.Context, view *component.View, site *api.Website) (state, error) {
	s := state{Website: site, page: site.Spec.Page}
	if site.Spec.PageFrom == "" {
		return s, nil
	}

	var source corev1.ConfigMap
	err := view.Reference(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.PageFrom}, &source)

	s.page = source.Data[pageKey]
	if s.page == "" {
		s.problem = fmt.Errorf(
			"spec.pageFrom: there is no ConfigMap %s with the key %s; create it", site.Spec.PageFrom, pageKey)
	}

	return s, client.IgnoreNotFound(err)
}

// requirePage leaves the last page up while its source is missing.
func requirePage(_ context.Context, _ *component.Pass, s state) (outcome.Outcome, error) {
	if s.problem != nil {
		return outcome.Blocked("PageMissing", "%v", s.problem), nil
	}

	return outcome.Done(), nil
}

func (s state) labels() map[string]string {
	return map[string]string{"example.quartet.dev/website": s.Name}
}

func renderPage(s state) ([]runtime.ApplyConfiguration, error) {
	return []runtime.ApplyConfiguration{corev1ac.ConfigMap(s.Name+"-page", s.Namespace).WithData(map[string]string{pageKey: s.page})}, nil
}

func renderServers(s state) ([]runtime.ApplyConfiguration, error) {
	pod := corev1ac.PodSpec().
		WithVolumes(corev1ac.Volume().WithName("page").WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(s.Name + "-page"))).
		WithContainers(corev1ac.Container().WithName("server").WithImage(serverImage).
			WithVolumeMounts(corev1ac.VolumeMount().WithName("page").WithMountPath("/usr/share/nginx/html")))

	return []runtime.ApplyConfiguration{appsv1ac.Deployment(s.Name, s.Namespace).WithSpec(appsv1ac.DeploymentSpec().
		WithReplicas(s.Spec.Replicas).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(s.labels())).
		WithTemplate(corev1ac.PodTemplateSpec().WithLabels(s.labels()).WithSpec(pod)))}, nil
}

func serversReady(s state, live []client.Object) outcome.Outcome {
	servers := live[0].(*appsv1.Deployment)
	if servers.Status.ObservedGeneration < servers.Generation || servers.Status.ReadyReplicas < s.Spec.Replicas {
		return outcome.Waiting("ServersStarting", "%d of %d servers are ready", servers.Status.ReadyReplicas, s.Spec.Replicas)
	}

	return outcome.Done()
}

// renderService renders nothing unless asked to, and the library prunes what it rendered before.
func renderService(s state) ([]runtime.ApplyConfiguration, error) {
	if !s.Spec.Expose {
		return nil, nil
	}

	return []runtime.ApplyConfiguration{corev1ac.Service(s.Name, s.Namespace).WithSpec(corev1ac.ServiceSpec().
		WithSelector(s.labels()).
		WithPorts(corev1ac.ServicePort().WithName("http").WithPort(80).WithTargetPort(intstr.FromInt(8080))))}, nil
}
