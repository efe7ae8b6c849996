package connect

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
)

// awsConfig returns the SDK's configuration. It consults the environment only if the store has no Secret.
func awsConfig(ctx context.Context, session session) (aws.Config, error) {
	if session.credentialsDir == "" {
		return awsConfigFromEnvironment(ctx, session.transport)
	}

	return awsConfigFromSecret(session), nil
}

// awsConfigFromEnvironment also makes the transport trust the environment's CA bundle.
func awsConfigFromEnvironment(ctx context.Context, transport *watchdogTransport) (aws.Config, error) {
	credentialsClient := awshttp.NewBuildableClient().WithTimeout(transport.stallTimeout)

	config, err := awsconfig.LoadDefaultConfig(ctx,
		awsconfig.WithRetryer(newRetryer),
		awsconfig.WithDefaultRegion(defaultRegion),
		awsconfig.WithLogger(logging.Nop{}),
		awsconfig.WithHTTPClient(credentialsClient),
	)
	if err != nil {
		return aws.Config{}, safeErrorf("the environment's AWS settings: %v", err)
	}

	// The error is ignored: if the variable is set, the SDK has just read the same file.
	bundle, _ := os.ReadFile(os.Getenv("AWS_CA_BUNDLE"))
	transport.trust(bundle)

	return config, nil
}

func awsConfigFromSecret(session session) aws.Config {
	config := aws.Config{
		Region:     cmp.Or(session.S3.Region, defaultRegion),
		HTTPClient: session.transport.client(),
		Retryer:    newRetryer,
	}

	if session.S3.RoleARN != "" {
		config.Credentials = roleCredentials(config, session)
		return config
	}

	config.Credentials = credentials.NewStaticCredentialsProvider(
		session.S3.AccessKeyID, session.S3.SecretAccessKey, session.S3.SessionToken)

	return config
}

// roleCredentials returns a provider that assumes the Secret's role with its web identity token.
func roleCredentials(config aws.Config, session session) aws.CredentialsProvider {
	var token stscreds.IdentityTokenRetriever = staticIdentityToken(session.S3.Token)
	if session.S3.Token == "" {
		token = stscreds.IdentityTokenFile(session.S3.TokenPath)
	}

	tokenService := sts.NewFromConfig(config, func(options *sts.Options) {
		// A compatible store is its own token service, and its token must not be sent to Amazon.
		if session.Endpoint != "" && !strings.Contains(session.Endpoint, ".amazonaws.") {
			options.BaseEndpoint = &session.Endpoint
		}
	})

	provider := stscreds.NewWebIdentityRoleProvider(tokenService, session.S3.RoleARN, token)

	return aws.NewCredentialsCache(provider)
}

// staticIdentityToken is a web identity token that is stored in the Secret itself.
type staticIdentityToken string

func (t staticIdentityToken) GetIdentityToken() ([]byte, error) {
	return []byte(t), nil
}

// awsCredentials replaces the errors of a credentials provider with messages that are safe to show.
type awsCredentials struct {
	aws.CredentialsProvider
}

func (c awsCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	retrieved, err := c.CredentialsProvider.Retrieve(ctx)
	if err == nil {
		return retrieved, nil
	}

	if refused, ok := errors.AsType[refusal](s3Error(err)); ok {
		return retrieved, safeErrorf("assuming the role: %v", refused)
	}

	return retrieved, safeErrorf(
		"no AWS credentials are available; give the store a Secret, or check the role and its token")
}
