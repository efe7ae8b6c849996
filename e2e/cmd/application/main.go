// Command application is what the suites and the demo run in a hosted cluster: a web server that is also an
// admission webhook.
//
//	application manifests   prints its Deployment, Service and webhook, with a new certificate
//	application serve       is the pod's command
//	application get URL     prints a page, for `kubectl exec`
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "manifests":
		return printManifests(os.Stdout)
	case len(args) == 1 && args[0] == "serve":
		return serve()
	case len(args) == 2 && args[0] == "get":
		return get(args[1])
	}

	return errors.New("usage: application manifests | serve | get URL")
}

func get(url string) error {
	web := http.Client{Timeout: 10 * time.Second}

	response, err := web.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}

	_, err = io.Copy(os.Stdout, response.Body)

	return err
}
