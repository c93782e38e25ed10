version: v2
lint:
  use:
    - STANDARD
  except:
    # Standard methods return the resource itself, as Google's API guide asks.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
