// Command injector simulates a service mesh and a registry policy for the suites on kind.
//
//	injector serve        is the admission webhook
//	injector mesh-init    is the injected init container, which does nothing
//	injector mesh-proxy   is the injected sidecar, which runs until it is stopped
package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/e2e/internal/mirror"
	"github.com/quartet-operators/quartet/shared/testkit/injector"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(mode string) error {
	switch mode {
	case "serve":
		handler := injector.Injector{Image: os.Getenv("IMAGE"), Rewrite: mirror.Rewrite}
		webhook := &admission.Webhook{Handler: handler}

		return http.ListenAndServeTLS(":8443", "/tls/tls.crt", "/tls/tls.key", webhook)
	case injector.InitContainer:
		return nil
	case injector.Sidecar:
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()

		<-ctx.Done()

		return nil
	}

	return errors.New("usage: injector serve | mesh-init | mesh-proxy")
}
