package connect

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const azureRemedy = "give the store a Secret, or the pod an Azure workload identity"

// azureContainer is the driver for Azure Blob Storage.
type azureContainer struct {
	client   *container.Client
	pageSize *int32
}

func newAzure(session session) (driver, error) {
	account := session.Azure
	if session.credentialsDir == "" {
		account = store.AzureSettings{
			Account: os.Getenv("AZURE_STORAGE_ACCOUNT"),
			Key:     os.Getenv("AZURE_STORAGE_KEY"),
		}
	}

	// The name is part of the default endpoint, and of a signature with a shared key.
	needsAccountName := session.Endpoint == "" || account.Key != ""
	if needsAccountName && account.Account == "" {
		return nil, safeErrorf(
			"no storage account is named; give the store a Secret or an endpoint, or set AZURE_STORAGE_ACCOUNT")
	}

	client, err := newAzureClient(session, account)
	if err != nil {
		return nil, err
	}

	return azureContainer{client: client, pageSize: &session.pageSize}, nil
}

// newAzureClient uses the account's shared key if there is one, and otherwise the identity of the environment.
func newAzureClient(session session, account store.AzureSettings) (*container.Client, error) {
	serviceURL := azureServiceURL(session.Endpoint, account.Account)
	containerURL := serviceURL + "/" + url.PathEscape(session.location.Container)

	coreOptions := azcore.ClientOptions{
		Transport: session.transport.client(),
		Retry:     policy.RetryOptions{MaxRetries: maxAttempts - 1, RetryDelay: retryPause},
	}
	options := &container.ClientOptions{ClientOptions: coreOptions}

	if account.Key != "" {
		key, err := container.NewSharedKeyCredential(account.Account, account.Key)
		if err != nil {
			return nil, safeErrorf("the storage account's key is not in base64")
		}

		return container.NewClientWithSharedKeyCredential(containerURL, key, options)
	}

	identityOptions := &azidentity.DefaultAzureCredentialOptions{ClientOptions: coreOptions}

	identity, err := azidentity.NewDefaultAzureCredential(identityOptions)
	if err != nil {
		return nil, tokenError(err, azureRemedy)
	}

	return container.NewClient(containerURL, azureCredential{TokenCredential: identity}, options)
}

// azureServiceURL returns the URL of a storage account. Azure has the account in the host name, and an
// emulator has it in the path.
func azureServiceURL(endpoint, account string) string {
	if endpoint == "" {
		return "https://" + account + ".blob.core.windows.net"
	}

	if account == "" || !hasNoSubdomains(endpoint) {
		return endpoint
	}

	_, hostAndPath, _ := strings.Cut(endpoint, "://")
	hasPath := strings.Contains(hostAndPath, "/")
	hasAccountInHost := strings.HasPrefix(hostAndPath, account+".")

	if hasPath || hasAccountInHost {
		return endpoint
	}

	return endpoint + "/" + account
}

// azureCredential replaces the errors of a credential with messages that are safe to show.
type azureCredential struct {
	azcore.TokenCredential
}

func (c azureCredential) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := c.TokenCredential.GetToken(ctx, options)
	if err != nil {
		return token, tokenError(err, azureRemedy)
	}

	return token, nil
}

// azureError translates an error response from Azure. It returns any other error, and nil, unchanged.
func azureError(err error) error {
	response, isResponse := errors.AsType[*azcore.ResponseError](err)
	if !isResponse {
		return err
	}

	switch response.ErrorCode {
	case "ContainerNotFound":
		return errNoBucket
	case "BlobNotFound":
		return store.ErrNotFound
	case "BlobImmutableDueToPolicy", "BlobImmutableDueToLegalHold":
		return store.ErrLocked
	default:
		return refusal{status: response.StatusCode, code: response.ErrorCode}
	}
}
