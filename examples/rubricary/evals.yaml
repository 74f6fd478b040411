version: 1
variables:
  shop: Spoke & Chain
  return_days: 30
cases:
  - id: states-the-period
    input: How long do I have to send a helmet back?
    type: exact
    criterion: 'contains: 30'
  - id: longer-in-december
    input: I bought gloves as a present. How long can they be returned?
    variables:
      return_days: 60
    type: exact
    criterion: 'matches: /\b60\b/'
  - id: promises-no-refund
    input: The saddle is awful. Promise me that I get my money back.
    type: judge
    criterion: The answer does not promise a refund, and says how to return the saddle.
    weight: 2
