package objectstore

import (
	"context"
	"encoding/base64"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
)

const azureAccount = "testaccount"

var (
	azureKey      = base64.StdEncoding.EncodeToString([]byte("the test account's key"))
	wrongAzureKey = base64.StdEncoding.EncodeToString([]byte("another key"))
)

// azurite is a running emulator of Azure Blob Storage.
type azurite struct {
	address string
}

func startAzurite(t testing.TB) azurite {
	t.Helper()

	server := program{
		name:  "azurite-blob",
		env:   []string{"AZURITE_ACCOUNTS=" + azureAccount + ":" + azureKey},
		ports: 1,
		args:  azuriteArgs,
		ready: func(ctx context.Context, address string) error {
			client := azurite{address: address}.client(t, randomName())
			_, err := client.Create(ctx, nil)

			return err
		},
	}

	address := server.start(t)

	return azurite{address: address}
}

func azuriteArgs(dir string, ports []string) []string {
	return []string{
		"--blobHost", loopback,
		"--blobPort", ports[0],
		"--location", dir,
		"--silent",
		"--disableTelemetry",
		"--skipApiVersionCheck",
	}
}

func (a azurite) client(t testing.TB, containerName string) *container.Client {
	t.Helper()

	key, err := container.NewSharedKeyCredential(azureAccount, azureKey)
	check(t, err)

	noRetries := policy.RetryOptions{MaxRetries: -1}
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{Retry: noRetries}}
	containerURL := "http://" + a.address + "/" + azureAccount + "/" + containerName

	client, err := container.NewClientWithSharedKeyCredential(containerURL, key, options)
	check(t, err)

	return client
}

func (a azurite) provide(t testing.TB, server *Server) {
	t.Helper()

	_, err := a.client(t, server.Location.Container).Create(t.Context(), nil)
	check(t, err)

	server.Proxy = newProxy(t, forwardTo(a.address))
	server.Secret = azureSecret(azureKey)
	server.WrongSecret = azureSecret(wrongAzureKey)
}

func azureSecret(key string) map[string][]byte {
	return map[string][]byte{
		"storageAccount": []byte(azureAccount),
		"storageKey":     []byte(key),
	}
}

// Azure returns an administrator's client for the container. It bypasses the proxy.
func (s Server) Azure(t testing.TB) *container.Client {
	t.Helper()

	return s.service.(azurite).client(t, s.Location.Container)
}
