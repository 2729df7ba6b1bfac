import { Settings } from '@blotter/config';
import { GRANTS } from '@blotter/identity';
import { Controller, Get, Header } from '@nestjs/common';
import { CLIENT_AUTH_METHODS, METADATA_PATH, oauthFacts, SCOPE } from './paths';

@Controller()
export class MetadataController {
  constructor(private readonly settings: Settings) {}

  /** RFC 8414. The provider's own would also list OpenID features, which no client here is given. */
  @Get(METADATA_PATH)
  @Header('access-control-allow-origin', '*')
  metadata(): object {
    const { authorizationUrl, tokenUrl } = oauthFacts(this.settings.publicUrl);
    return {
      issuer: this.settings.publicUrl,
      authorization_endpoint: authorizationUrl,
      token_endpoint: tokenUrl,
      scopes_supported: [SCOPE],
      response_types_supported: ['code'],
      response_modes_supported: ['query', 'fragment', 'form_post'],
      grant_types_supported: GRANTS,
      token_endpoint_auth_methods_supported: CLIENT_AUTH_METHODS,
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
    };
  }
}
