package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

func serve() error {
	pod, err := os.Hostname()
	if err != nil {
		return err
	}

	http.HandleFunc("GET /", func(response http.ResponseWriter, _ *http.Request) {
		log.Print("served a greeting")
		_, _ = fmt.Fprintln(response, "hello from", pod)
	})

	http.HandleFunc("POST /admit", admit)

	// Both servers run until one of them fails.
	ended := make(chan error)
	go func() { ended <- http.ListenAndServe(":8080", nil) }()
	go func() { ended <- http.ListenAndServeTLS(":8443", "/tls/tls.crt", "/tls/tls.key", nil) }()

	return <-ended
}

// admit refuses the objects whose names begin with "forbidden".
func admit(response http.ResponseWriter, request *http.Request) {
	var review struct {
		Request struct{ UID, Name string }
	}

	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}

	verdict := map[string]any{"uid": review.Request.UID, "allowed": true}
	if strings.HasPrefix(review.Request.Name, "forbidden") {
		verdict["allowed"] = false
		verdict["status"] = map[string]any{"message": "the application's webhook refuses this name"}
	}

	_ = json.NewEncoder(response).Encode(map[string]any{
		"apiVersion": "admission.k8s.io/v1",
		"kind":       "AdmissionReview",
		"response":   verdict,
	})
}
