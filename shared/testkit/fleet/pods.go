package fleet

import (
	"context"
	"io"
	"net"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// served is one resource's model. It listens at the address of each of that resource's pods.
type served struct {
	testkit.Model
	world     *world
	serve     func(net.Listener)
	isSilent  func() bool
	listening sync.Map
}

func (w *world) containersOf(set *appsv1.StatefulSet) (kubesim.Containers, func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()

	owner := metav1.GetControllerOf(set).Name
	if w.models[owner] == nil {
		model, serve := w.Pods.NewModel()
		w.models[owner] = &served{
			Model: model,
			world: w,
			serve: serve,
			isSilent: func() bool {
				_, is := w.silent.Load(owner)
				return is
			},
		}
	}

	return w.models[owner], w.models[owner].Tick
}

// Run lets the model see all of the operator's objects, since it may reach one pod from another through a Service.
func (s *served) Run(ctx context.Context, pod *corev1.Pod, _ client.Reader) (bool, string) {
	if address := s.world.Pods.Address(pod); address != "" {
		if _, already := s.listening.LoadOrStore(address, true); !already {
			s.world.fail(s.listen(address))
		}
	}

	return s.Model.Run(ctx, pod, s.world.client)
}

func (s *served) listen(address string) error {
	inner, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}

	context.AfterFunc(s.world.ctx, func() { _ = inner.Close() })
	go s.serve(listener{Listener: inner, isSilent: s.isSilent})

	return nil
}

// listener accepts connections that can stop answering. That costs a caller its whole deadline, unlike a refusal.
type listener struct {
	net.Listener
	isSilent func() bool
}

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	return conn{accepted, l.isSilent}, err
}

type conn struct {
	net.Conn
	isSilent func() bool
}

func (c conn) Write(data []byte) (int, error) {
	if c.isSilent() {
		return io.Discard.Write(data)
	}

	return c.Conn.Write(data)
}
